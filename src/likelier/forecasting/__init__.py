"""SARIMA, automatic forecasts and backtests."""

from ._backtest import Backtests, backtest
from ._forecast import Forecast
from ._many import Forecasts, forecast
from ._prediction import Prediction
from ._sarima import Sarima, fit_sarima
from ._scores import Backtest
from ._sum import SumForecast, forecast_sum

__all__ = [
    "Backtest",
    "Backtests",
    "Forecast",
    "Forecasts",
    "Prediction",
    "Sarima",
    "SumForecast",
    "backtest",
    "fit_sarima",
    "forecast",
    "forecast_sum",
]
