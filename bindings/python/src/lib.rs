//! The native half of the Python package. `python/cunning/_native.pyi` describes it, and holds its documentation.

mod cases;
mod centres;
mod charts;
mod convert;
mod episodes;
mod lab;
mod lotteries;
mod memories;
mod plans;
mod tactician;
mod terms;
mod words;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::cases::{CaseBase, Recall};
    #[pymodule_export]
    use crate::centres::{Centres, Ticket};
    #[pymodule_export]
    use crate::charts::{Chart, ChartAgent};
    #[pymodule_export]
    use crate::convert::Error;
    #[pymodule_export]
    use crate::episodes::{Episodes, games};
    #[pymodule_export]
    use crate::lab::{experiment, play_batch, tournament};
    #[pymodule_export]
    use crate::lotteries::{Chooser, Weights};
    #[pymodule_export]
    use crate::plans::{Plans, PlansAgent};
    #[pymodule_export]
    use crate::tactician::Tactician;
}
