"""thinkact beside other agent libraries. See docs/figures/agent.md."""

import os

# Read as each library is imported: none may report home or fetch a price list.
os.environ.update(
    THINKACT_OFFLINE="1",
    LANGSMITH_TRACING="false",
    LANGSMITH_TRACING_V2="false",
    HF_HUB_DISABLE_TELEMETRY="1",
    LITELLM_LOCAL_MODEL_COST_MAP="true",
    PYDANTIC_AI_NO_BANNER="1",
    no_proxy="127.0.0.1",
)
