//! `cunning.Shape`, which the studio draws.

use cunning_runtime::Point;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

#[pyclass(frozen, eq, module = "cunning")]
#[derive(PartialEq)]
pub struct Shape(pub cunning_runtime::Shape);

type Any<'a, 'py> = &'a Bound<'py, PyAny>;

fn point(given: Any) -> PyResult<Point> {
    let parts = given.extract::<[f32; 2]>().map(Point::from).or_else(|_| given.extract().map(Point));
    parts.map_err(|_| PyTypeError::new_err(format!("a place must be two or three numbers, not {given:?}")))
}

fn rgb(given: Any) -> PyResult<u32> {
    let packed = given.extract::<u32>().ok().filter(|&it| it <= 0xff_ffff);
    let parts = || given.extract::<[u8; 3]>().ok().map(|[r, g, b]| u32::from_be_bytes([0, r, g, b]));
    packed.or_else(parts).ok_or_else(|| {
        PyValueError::new_err(format!(
            "a colour must be 0xRRGGBB, or three integers up to 255, not {given:?}"
        ))
    })
}

fn styled(mut shape: cunning_runtime::Shape, colour: Option<Any>, agent: Option<u64>) -> PyResult<Shape> {
    (shape.colour, shape.agent) = (colour.map(rgb).transpose()?, agent);
    Ok(Shape(shape))
}

#[pymethods]
impl Shape {
    #[staticmethod]
    #[pyo3(signature = (at, radius, *, colour = None, agent = None))]
    fn point(at: Any, radius: f32, colour: Option<Any>, agent: Option<u64>) -> PyResult<Shape> {
        styled(cunning_runtime::Shape::point(point(at)?, radius), colour, agent)
    }

    #[staticmethod]
    #[pyo3(signature = (start, end, *, colour = None, agent = None))]
    fn line(start: Any, end: Any, colour: Option<Any>, agent: Option<u64>) -> PyResult<Shape> {
        styled(cunning_runtime::Shape::line(point(start)?, point(end)?), colour, agent)
    }

    #[staticmethod]
    #[pyo3(signature = (through, *, colour = None, agent = None))]
    fn path(through: Any, colour: Option<Any>, agent: Option<u64>) -> PyResult<Shape> {
        let places = through.try_iter()?.map(|place| point(&place?)).collect::<PyResult<Vec<_>>>()?;
        styled(cunning_runtime::Shape::path(places), colour, agent)
    }

    #[staticmethod]
    #[pyo3(signature = (at, towards, angle, reach, *, colour = None, agent = None))]
    fn cone(
        at: Any,
        towards: Any,
        angle: f32,
        reach: f32,
        colour: Option<Any>,
        agent: Option<u64>,
    ) -> PyResult<Shape> {
        styled(cunning_runtime::Shape::cone(point(at)?, point(towards)?, angle, reach), colour, agent)
    }

    #[staticmethod]
    #[pyo3(name = "box", signature = (start, end, *, colour = None, agent = None))]
    fn boxed(start: Any, end: Any, colour: Option<Any>, agent: Option<u64>) -> PyResult<Shape> {
        styled(cunning_runtime::Shape::boxed(point(start)?, point(end)?), colour, agent)
    }

    #[staticmethod]
    #[pyo3(signature = (at, text, *, colour = None, agent = None))]
    fn label(at: Any, text: String, colour: Option<Any>, agent: Option<u64>) -> PyResult<Shape> {
        styled(cunning_runtime::Shape::label(point(at)?, text), colour, agent)
    }

    #[staticmethod]
    #[pyo3(signature = (start, end, columns, cells, *, colour = None, agent = None))]
    fn grid(
        start: Any,
        end: Any,
        columns: u32,
        cells: Any,
        colour: Option<Any>,
        agent: Option<u64>,
    ) -> PyResult<Shape> {
        let is_filled = |cell: Bound<'_, PyAny>| match cell.len() {
            Ok(_) => Err(PyTypeError::new_err("`cells` must be one flat run of truth values, row after row")),
            Err(_) => cell.is_truthy(),
        };
        let cells = cells.try_iter()?.map(|cell| is_filled(cell?)).collect::<PyResult<Vec<_>>>()?;
        styled(cunning_runtime::Shape::grid(point(start)?, point(end)?, columns, cells), colour, agent)
    }

    fn __repr__(&self) -> String {
        format!("<{:?}>", self.0)
    }
}
