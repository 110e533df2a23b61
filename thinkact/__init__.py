"""A ReAct agent on LangGraph."""
