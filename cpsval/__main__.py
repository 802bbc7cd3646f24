"""`python -m cpsval`."""

from cpsval.cli import main

main(prog_name="cpsval")
