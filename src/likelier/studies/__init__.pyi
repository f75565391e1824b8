from ._demo import demo as demo
from ._explore import Exploration as Exploration
from ._explore import explore as explore
from ._study import TABLE_FILES as TABLE_FILES
from ._study import Study as Study
from ._study_stages import conduct as conduct
from ._study_stages import study as study
