def pytest_configure(config):
    config.addinivalue_line(
        "markers", "long: takes minutes, nearly all of them in the stock solver"
    )
