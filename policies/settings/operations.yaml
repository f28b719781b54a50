operations:
  rules: {}
