"""The page, and who may reach the server. Both run unchanged on LangGraph's server and on Aegra."""
