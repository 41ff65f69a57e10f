//! Response curves, which turn an input into a factor.

use cunning_expr::Expr;

/// How many straight lines draw a smooth curve.
const SEGMENTS: u32 = 40;

#[derive(Debug)]
pub(crate) struct Curve {
    pub input: Expr,
    /// The input, as written.
    pub text: String,
    pub response: Response,
}

#[derive(Debug)]
pub(crate) enum Response {
    /// From `low` at the input `from` to `high` at the input `to`, which may be the lesser.
    Ramp { from: f64, to: f64, low: f64, high: f64, easing: Easing },
    /// At least two, in the order of their inputs.
    Points(Vec<[f64; 2]>),
}

/// Takes the share of the way from `from` to `to`, and gives the share of the way from `low` to `high`.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Easing {
    Linear,
    Power { exponent: f64 },
    Logistic { midpoint: f64, steepness: f64 },
}

impl Response {
    /// It is level beyond its ends. An input that is not a number gives 0, as such a factor does.
    pub fn at(&self, input: f64) -> f64 {
        match *self {
            _ if input.is_nan() => 0.0,
            Response::Ramp { from, to, low, high, easing } => {
                low + (high - low) * easing.at(((input - from) / (to - from)).clamp(0.0, 1.0))
            }
            Response::Points(ref points) => {
                let next = points.partition_point(|point| point[0] <= input).clamp(1, points.len() - 1);
                let [[from, low], [to, high]] = [points[next - 1], points[next]];
                Response::Ramp { from, to, low, high, easing: Easing::Linear }.at(input)
            }
        }
    }

    /// Points to draw it through, from the least input to the greatest.
    pub fn outline(&self) -> Vec<[f64; 2]> {
        match *self {
            Response::Points(ref points) => points.clone(),
            Response::Ramp { from, to, easing, .. } => {
                let segments = if matches!(easing, Easing::Linear) { 1 } else { SEGMENTS };
                let input = |step| from.min(to) + (to - from).abs() * (f64::from(step) / f64::from(segments));
                (0..=segments).map(input).map(|input| [input, self.at(input)]).collect()
            }
        }
    }
}

impl Easing {
    fn at(self, share: f64) -> f64 {
        match self {
            Easing::Linear => share,
            Easing::Power { exponent } => libm::pow(share, exponent),
            Easing::Logistic { midpoint, steepness } => {
                1.0 / (1.0 + libm::exp(steepness * (midpoint - share)))
            }
        }
    }
}
