# What scripts/check-python.sh needs, from conda-forge. Python is the oldest that the package supports.
dependencies:
  - python=3.10
  - anyio=4
  - cryptography
  - httpx=0.28
  - httpx-sse=0.4
  - pyjwt=2
  - graphql-core=3.2
  - langgraph=1.1
  - mcp=1.28
  - hatchling
  - pip
  - mypy=1.20
  - pytest=9
  - ruff=0.16
