"""What was learned about another parser's scores, kept for its scores of other sentences."""

import json
from dataclasses import asdict, replace
from typing import Any

from tremula.base.errors import InputError
from tremula.base.files import Source, name_of, read_lines
from tremula.base.limits import check_k, check_version
from tremula.lists.calibration import Calibration
from tremula.lists.noise import checked_sigma
from tremula.models.given import GivenModel
from tremula.models.model import Model

_VERSION = 1
_MOST_BYTES = 1_000_000
_WANTED = "a fit of scores, as `tremula learn-sigma --scores` writes"


def stored(model: Model) -> bytes:
    """The model's noise, sigma, K and calibration, as JSON."""
    record = {
        "version": _VERSION,
        "noise": model.checked_noise(None),
        "sigma": model.sigma(),
        "k": model.k,
        "calibration": model.calibration and asdict(model.calibration),
    }
    return (json.dumps(record) + "\n").encode()


def with_fit(model: GivenModel, source: Source) -> GivenModel:
    """The model of some scores, with what `stored` kept."""
    text = "\n".join(read_lines(source, _MOST_BYTES, _WANTED))
    try:
        record = json.loads(text)
        check_version("fit", record["version"], _VERSION)
        # As text, or null would stand for the default, which this sigma was not learned for.
        noise, sigma = model.checked_noise(str(record["noise"])), _number(record, "sigma")
        checked_sigma([sigma])
        calibration = None
        if (fitted := record["calibration"]) is not None:
            [power] = fitted["powers"]
            calibration = Calibration((power,), fitted["prior"])
        k = check_k(record["k"])
    except InputError as error:
        raise error.inside(name_of(source)) from None
    except json.JSONDecodeError as error:
        cause = f"This is not JSON, or is cut short, so it is not {_WANTED}"
        raise InputError(cause, name_of(source), error.lineno if text else None) from None
    except KeyError as error:
        raise InputError(
            f"There is no {error}, so this is not {_WANTED}", name_of(source)
        ) from None
    except (ValueError, TypeError, OverflowError, RecursionError):
        raise InputError(f"This is not {_WANTED}", name_of(source)) from None
    return replace(model, noise=noise, sigmas={noise: sigma}, k=k, calibration=calibration)


def _number(record: dict[str, Any], key: str) -> float:
    try:
        return float(record[key])
    except (ValueError, TypeError):
        raise InputError(f"{key} must be a number, not {json.dumps(record[key])}") from None
