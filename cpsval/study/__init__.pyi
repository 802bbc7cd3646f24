from .comparison.results import Comparison as Comparison
from .comparison.runs import compare as compare
from .loading import load_study as load_study
from .results import Results as Results
from .runner import run_study as run_study
from .store.results_file import load_results as load_results
