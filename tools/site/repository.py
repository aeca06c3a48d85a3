"""From the repository's address to Binder's."""

import re


def binder_address(repository: str) -> str | None:
    """The address that opens a notebook once its file name is added; None without a repository."""
    if not repository:
        return None
    match = re.fullmatch(r"https://github\.com/([\w.-]+/[\w.-]+?)(?:\.git)?/?", repository)
    if not match:
        raise ValueError(
            "SITE_REPOSITORY must have the form https://github.com/<owner>/<repository>, "
            f"not {repository!r}. Leave it unset for a site without Binder links."
        )
    return f"https://mybinder.org/v2/gh/{match[1]}/HEAD?urlpath=lab/tree/notebooks/"
