use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Function {
    Add,
    Subtract,
    Multiply,
    Divide,
    Quotient,
    Remainder,
    Power,
    Negate,
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Round,
    Min,
    Max,
    Sum,
    Average,
    Length,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Log,
    Pi,
    E,
    Median,
    Deviation,
}

/// Those that are called by name, with each count of arguments that they take.
pub const NAMED_FUNCTIONS: &[(&str, usize, Function)] = &[
    ("math.abs", 1, Function::Abs),
    ("math.sqrt", 1, Function::Sqrt),
    ("math.floor", 1, Function::Floor),
    ("math.ceil", 1, Function::Ceil),
    ("math.round", 1, Function::Round),
    ("math.min", 1, Function::Min),
    ("math.min", 2, Function::Min),
    ("math.max", 1, Function::Max),
    ("math.max", 2, Function::Max),
    ("math.sum", 1, Function::Sum),
    ("math.average", 1, Function::Average),
    ("math.mean", 1, Function::Average),
    ("math.median", 1, Function::Median),
    ("math.std_dev", 1, Function::Deviation),
    ("math.sin", 1, Function::Sin),
    ("math.cos", 1, Function::Cos),
    ("math.tan", 1, Function::Tan),
    ("math.asin", 1, Function::Asin),
    ("math.acos", 1, Function::Acos),
    ("math.atan", 1, Function::Atan),
    ("math.log", 1, Function::Log),
    ("math.pi", 0, Function::Pi),
    ("math.e", 0, Function::E),
    (".length", 1, Function::Length),
];

impl Function {
    #[inline]
    pub(crate) fn of_two(self, a: f64, b: f64) -> f64 {
        match self {
            Function::Add => a + b,
            Function::Subtract => a - b,
            Function::Multiply => a * b,
            Function::Divide => a / b,
            Function::Quotient => (a.trunc() / b.trunc()).trunc(),
            Function::Remainder => a % b,
            Function::Power => libm::pow(a, b),
            Function::Min | Function::Max if a.is_nan() || b.is_nan() => f64::NAN,
            Function::Min => a.min(b),
            Function::Max => a.max(b),
            _ => f64::NAN,
        }
    }

    pub(crate) fn of_one(self, a: f64) -> f64 {
        match self {
            Function::Negate => -a,
            Function::Abs => a.abs(),
            Function::Sqrt => a.sqrt(),
            Function::Floor => a.floor(),
            Function::Ceil => a.ceil(),
            Function::Round => a.floor() + f64::from(a - a.floor() >= 0.5),
            Function::Sin => libm::sin(a),
            Function::Cos => libm::cos(a),
            Function::Tan => libm::tan(a),
            Function::Asin => libm::asin(a),
            Function::Acos => libm::acos(a),
            Function::Atan => libm::atan(a),
            Function::Log => libm::log(a),
            _ => f64::NAN,
        }
    }

    pub(crate) fn of_many(self, mut numbers: Vec<f64>) -> f64 {
        let (count, sum) = (numbers.len(), numbers.iter().sum::<f64>());
        let mean = sum / count as f64;
        match self {
            Function::Sum => sum,
            Function::Average => mean,
            Function::Min | Function::Max => {
                numbers.into_iter().reduce(|a, b| self.of_two(a, b)).unwrap_or(f64::NAN)
            }
            Function::Median if count > 0 => {
                numbers.sort_by(f64::total_cmp);
                (numbers[(count - 1) / 2] + numbers[count / 2]) / 2.0
            }
            Function::Deviation => {
                let squares: f64 = numbers.iter().map(|number| (number - mean) * (number - mean)).sum();
                (squares / (count as f64 - 1.0)).sqrt()
            }
            _ => f64::NAN,
        }
    }
}
