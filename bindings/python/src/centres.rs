//! Centres that are installed one by one, with tickets that are claimed. No file lists them, so they use the typed calls.

use cunning_core::{Problem, Seed};
use cunning_tuples::{EnvRequest, Laws, Reply, Request, Symbol, parse};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::convert::{Text, duration, plain, raise, warn};
use crate::terms::Spelling::Verbatim;

#[pyclass(module = "cunning")]
pub struct Centres(cunning_tuples::Centres);

#[pyclass(frozen, module = "cunning")]
pub struct Ticket(cunning_tuples::Ticket);

#[pymethods]
impl Centres {
    #[new]
    #[pyo3(signature = (seed = 1, *, explains = false))]
    fn new(seed: u64, explains: bool) -> Centres {
        let mut centres = cunning_tuples::Centres::new(Seed(seed));
        centres.explains = explains;
        Centres(centres)
    }

    #[pyo3(signature = (centre, laws = Text::Given(String::new())))]
    fn install(&mut self, py: Python<'_>, centre: &str, laws: Text) -> PyResult<()> {
        let laws = Laws::compile(&laws.read(&format!("{centre}.rsp"))?).map_err(raise)?;
        warn(py, laws.warnings())?;
        self.0.install(centre, &laws);
        self.report(py)
    }

    fn request<'py>(
        &mut self,
        py: Python<'py>,
        agent: &str,
        centre: &str,
        primitive: &Bound<'_, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let request =
            Request::of(&Verbatim.term_of(primitive, parse)?).map_err(|why| raise(Problem::new(why)))?;
        let reply = self.0.request(Symbol::new(agent), Symbol::new(centre), request).map_err(raise)?;
        self.report(py)?;
        answer(py, reply)
    }

    fn claim<'py>(&mut self, py: Python<'py>, ticket: &Ticket) -> PyResult<Bound<'py, PyAny>> {
        answer(py, self.0.claim(ticket.0))
    }

    fn advance(&mut self, py: Python<'_>, seconds: f64) -> PyResult<()> {
        self.0.advance(duration(seconds)?);
        self.report(py)
    }

    fn serve_environment(&mut self, py: Python<'_>, host: &Bound<'_, PyAny>) -> PyResult<()> {
        let ask = |request: &EnvRequest| {
            let value = request.value.as_ref().map(|value| Verbatim.to_python(py, value)).transpose()?;
            let answer =
                host.call1((request.resource.name(), Verbatim.to_python(py, &request.key)?, value))?;
            if answer.is_none() { Ok(request.value.clone()) } else { Verbatim.argument(&answer).map(Some) }
        };
        let mut raised: Option<PyErr> = None;
        self.0.serve_environment(|request| match ask(request) {
            Ok(answer) => answer.ok_or_else(|| "the host gave no value".to_owned()),
            Err(error) => Err(raised.get_or_insert(error).to_string()),
        });
        let reported = self.report(py);
        raised.map_or(reported, Err)
    }

    fn tuples<'py>(&self, py: Python<'py>, centre: &str) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.0.tuples(Symbol::new(centre)).iter().map(|tuple| Verbatim.to_python(py, tuple)).collect()
    }

    fn decisions<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &self.0.drain_decisions().map(|entry| entry.1).collect::<Vec<_>>())
    }
}

impl Centres {
    /// A reaction that fails is rolled back, and the request stands, so its problem is only a warning.
    fn report(&mut self, py: Python<'_>) -> PyResult<()> {
        warn(py, &self.0.drain_problems().collect::<Vec<_>>())
    }
}

fn answer(py: Python<'_>, reply: Reply) -> PyResult<Bound<'_, PyAny>> {
    match reply {
        Reply::Done(tuple) => Verbatim.to_python(py, &tuple),
        Reply::Failed => Ok(py.None().into_bound(py)),
        Reply::Waiting(ticket) => Ticket(ticket).into_bound_py_any(py),
    }
}
