"""Chapter 4: least squares, polynomials and ridge."""

from helpers.regression.formulas import (
    bias_and_variance,
    fit_line,
    normal_equations,
    powers,
    ridge_weights,
    squared_error_gradient,
)
from helpers.regression.models import LinearRegression, PolynomialRegression
from helpers.regression.solver import ridge_path

__all__ = [
    "LinearRegression",
    "PolynomialRegression",
    "bias_and_variance",
    "fit_line",
    "normal_equations",
    "powers",
    "ridge_path",
    "ridge_weights",
    "squared_error_gradient",
]
