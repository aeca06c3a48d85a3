"""The one place where exercises touch the notebook. All else here makes text, with numpy alone."""


def markdown(text: str) -> None:
    from IPython.display import display

    display({"text/markdown": text}, raw=True)
