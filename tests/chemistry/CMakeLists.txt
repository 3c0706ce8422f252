sungpu_sources(sources .)
sungpu_tests(chemistry_tests ${sources} LINK chemistry chemistry_all_headers core_text)
