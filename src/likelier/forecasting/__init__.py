"""SARIMA, automatic forecasts and backtests."""

from ._forecast import Forecast, forecast
from ._scores import Backtest
from ._sum import SumForecast, forecast_sum

__all__ = ["Backtest", "Forecast", "SumForecast", "forecast", "forecast_sum"]
