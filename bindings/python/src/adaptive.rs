use cunning_adaptive::{Curve, Outcome};
use cunning_core::Problem;
use pyo3::prelude::*;

use crate::convert::{Text, raise};

#[pyclass(module = "cunning")]
pub struct Player {
    curve: Curve,
    player: cunning_adaptive::Player,
}

#[pyclass(frozen, module = "cunning")]
pub struct Opponent(cunning_adaptive::Opponent);

#[pymethods]
impl Opponent {
    #[getter]
    fn value(&self) -> f64 {
        self.0.value
    }

    #[getter]
    fn rating(&self) -> f64 {
        self.0.rating
    }

    #[getter]
    fn is_at_limit(&self) -> bool {
        self.0.is_at_limit
    }
}

#[pymethods]
impl Player {
    #[new]
    #[pyo3(signature = (curve, saved = None))]
    fn new(curve: Text, saved: Option<Text>) -> PyResult<Player> {
        let curve = Curve::read(&curve.read("curve.toml")?).map_err(raise)?;
        let player = match saved {
            Some(saved) => cunning_adaptive::Player::restore(&saved.read("player.toml")?).map_err(raise)?,
            None => cunning_adaptive::Player::new(&curve),
        };
        Ok(Player { curve, player })
    }

    #[getter]
    fn rating(&self) -> f64 {
        self.player.rating
    }

    #[pyo3(signature = (wanted, count = 1))]
    fn opponent(&self, wanted: f64, count: u32) -> PyResult<Opponent> {
        self.player.opponents(&self.curve, wanted, count).map(Opponent).map_err(raise)
    }

    fn record(&mut self, opponent: &Opponent, outcome: &str) -> PyResult<f64> {
        let outcome = match outcome {
            "win" => Outcome::Win,
            "draw" => Outcome::Draw,
            "loss" => Outcome::Loss,
            _ => {
                return Err(raise(Problem::new(format!(
                    "an outcome is `win`, `draw` or `loss`, not `{outcome}`"
                ))));
            }
        };
        Ok(self.player.record(&self.curve, &opponent.0, outcome))
    }

    fn save(&self) -> String {
        self.player.save()
    }
}
