from bot.runtime.jobs import collect_less_often


def pytest_collection_finish():
    collect_less_often()  # as the bot does, which saves the tests a tenth of their time
