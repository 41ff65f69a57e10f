//! Statistics on independent blocks of matches. Nothing here plays a game.

mod equilibrium;
mod ratings;
mod root;
mod sequence;
#[cfg(test)]
mod tests;

use cunning_core::Stream;
pub use equilibrium::{equilibrium, fullest_mix};
pub use ratings::ratings;
pub use root::{Search, isotonic};
pub use sequence::{ConfidenceSequence, Verdict};
use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// A figure with its 95% interval. A bound that cannot be known is not a number, which JSON has as `null`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

pub fn standard_error(values: &[f64]) -> f64 {
    let middle = mean(values.iter().copied());
    (mean(values.iter().map(|value| (value - middle) * (value - middle))) / (values.len() as f64 - 1.0))
        .sqrt()
}

/// A draw from the standard bell curve.
pub fn normal(stream: &mut Stream) -> f64 {
    (-2.0 * libm::log(1.0 - stream.unit())).sqrt() * libm::cos(std::f64::consts::TAU * stream.unit())
}

impl Estimate {
    /// Student's interval.
    pub fn of_mean(values: &[f64]) -> Estimate {
        let width =
            StudentsT::new(0.0, 1.0, values.len() as f64 - 1.0).map_or(f64::NAN, |t| t.inverse_cdf(0.975));
        let (value, reach) = (mean(values.iter().copied()), width * standard_error(values));
        Estimate { value, low: value - reach, high: value + reach }
    }

    /// For shares of blocks of `size` matches. Student's interval collapses when all blocks agree, so it is widened to
    /// Wilson's for that many separate matches.
    pub fn of_share(shares: &[f64], size: usize) -> Estimate {
        const Z: f64 = 1.959_964;
        let Estimate { value, low, high } = Estimate::of_mean(shares);
        if shares.is_empty() || (shares.len() < 2 && size > 1) {
            return Estimate { value, low: 0.0, high: 1.0 };
        }
        let count = (shares.len() * size) as f64;
        let middle = (value + Z * Z / 2.0 / count) / (1.0 + Z * Z / count);
        let reach =
            Z * (value * (1.0 - value) / count + Z * Z / 4.0 / count / count).sqrt() / (1.0 + Z * Z / count);
        Estimate {
            value,
            low: low.min(middle - reach).clamp(0.0, value),
            high: high.max(middle + reach).clamp(value, 1.0),
        }
    }

    /// The same share, as the opponent has it.
    pub fn reversed(self) -> Estimate {
        Estimate { value: 1.0 - self.value, low: 1.0 - self.high, high: 1.0 - self.low }
    }

    pub fn percent(self) -> Estimate {
        Estimate { value: self.value * 100.0, low: self.low * 100.0, high: self.high * 100.0 }
    }
}
