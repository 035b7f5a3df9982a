unit_tests += {'folded/test-folded': [symbian_test_dep]}
