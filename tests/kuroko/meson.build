unit_tests += {'kuroko/test-traces': []}
