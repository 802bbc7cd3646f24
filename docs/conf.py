"""The manual as a site: `tox -e docs`. The source folder is the repository, so that links to reports work in both."""

project = "cpsval"
root_doc = "docs/index"
include_patterns = ["docs/*.md", "reports/**.md", "CHANGELOG.md"]
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.autosummary", "sphinx.ext.napoleon"]
myst_heading_anchors = 4
suppress_warnings = ["toc.not_included"]  # the reports are reached by links

autodoc_typehints = "none"  # the docstrings give types in words
autodoc_member_order = "bysource"
autosummary_generate = False
napoleon_google_docstring = False
napoleon_use_ivar = True
napoleon_use_rtype = False

autodoc_default_options = {
    # scikit-learn writes these, with links into its own manual.
    "exclude-members": ", ".join(
        ["get_metadata_routing", *(f"set_{call}_request" for call in ("fit", "predict", "score"))]
    )
}

html_theme = "furo"
html_title = "cpsval"
html_show_copyright = False
