//! `cunning.senses`, and its words.

use cunning_engine::{decode, encode};
use cunning_runtime::senses::{
    self, Audibility, Cone, Contact, Explanation, Eye, LastKnown, MOST_TARGETS, Sound, Target, Vector,
};
use cunning_runtime::{Handle, In, SenseWords, Vocabulary};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::callbacks::{Callback, World};
use crate::convert::{duration, raise};
use crate::values::to_python;

type Any<'a, 'py> = &'a Bound<'py, PyAny>;
type Object<'py> = PyResult<Bound<'py, PyAny>>;

#[pyclass(frozen, eq, module = "cunning.senses")]
#[derive(PartialEq)]
pub struct Profile(senses::Profile);

#[pyclass(eq, module = "cunning.senses")]
#[derive(PartialEq)]
pub struct Senses(senses::Senses);

#[derive(FromPyObject)]
struct GivenCone {
    range: f64,
    degrees: f64,
    notice: f64,
    through_walls: bool,
}

fn vector(given: Any) -> PyResult<Vector> {
    let parts =
        given.extract::<[f64; 3]>().map(Vector).or_else(|_| given.extract::<[f64; 2]>().map(Vector::from));
    parts.map_err(|_| PyTypeError::new_err(format!("a place must be two or three numbers, not {given:?}")))
}

fn tuple(Vector(parts): Vector) -> (f64, f64, f64) {
    parts.into()
}

fn target(given: Any) -> PyResult<Target> {
    let (id, place, heading, exposure) =
        given.extract().map_err(|_| PyTypeError::new_err(format!("expected a Target, not {given:?}")))?;
    Ok(Target::new(id, vector(&place)?).heading(vector(&heading)?).exposure(exposure))
}

/// Runs `work` with the host's line-of-sight test, and then raises the first thing that the test raised.
fn with_test<T>(
    is_clear: Any,
    work: impl FnOnce(&mut dyn FnMut(Vector, Vector) -> bool) -> T,
) -> PyResult<T> {
    let mut failure = None;
    let result = work(&mut |from, to| {
        let ask = || is_clear.call1((tuple(from), tuple(to)))?.is_truthy();
        failure.is_none() && ask().map_err(|error| failure = Some(error)).unwrap_or(false)
    });
    failure.map_or(Ok(result), Err)
}

fn record<'py>(py: Python<'py>, name: &str) -> Object<'py> {
    py.import("cunning.senses")?.getattr(name)
}

/// An enum's variant, as its JSON names it.
fn variant(value: impl serde::Serialize) -> String {
    match serde_json::json!(value) {
        serde_json::Value::Object(fields) => fields.keys().cloned().collect(),
        name => name.as_str().unwrap_or_default().to_owned(),
    }
}

fn last_known(py: Python<'_>, last: Option<LastKnown>) -> PyResult<Option<Bound<'_, PyAny>>> {
    let convert = |last: LastKnown| {
        record(py, "LastKnown")?.call1((
            tuple(last.place),
            tuple(last.heading),
            last.age,
            variant(last.sense),
        ))
    };
    last.map(convert).transpose()
}

fn contact<'py>(py: Python<'py>, contact: &Contact) -> Object<'py> {
    record(py, "Contact")?.call1((
        to_python(py, Handle(contact.id()))?,
        variant(contact.visibility()),
        contact.awareness(),
        contact.glimpse().map(tuple),
        last_known(py, contact.last_known())?,
    ))
}

fn explanation(py: Python<'_>, explanation: Explanation) -> Object<'_> {
    let sentence = explanation.to_string();
    match explanation {
        Explanation::Sight(it) => record(py, "SightExplanation")?.call1((
            to_python(py, Handle(it.target))?,
            variant(it.visibility),
            it.seconds,
            last_known(py, it.last_known)?,
            sentence,
        )),
        Explanation::Hearing(it) => {
            let (distance, reach) = match it.audibility {
                Audibility::TooFar { distance, reach } => (Some(distance), Some(reach)),
                _ => (None, None),
            };
            let fields = (tuple(it.place), variant(it.audibility), it.age, distance, reach, sentence);
            record(py, "HearingExplanation")?.call1(fields)
        }
    }
}

#[pymethods]
impl Profile {
    #[new]
    #[pyo3(signature = (
        cones, *, hearing = None, reaction = None, reaction_again = None, fade = None, memory = None, noise_memory = None
    ))]
    fn new(
        cones: Vec<GivenCone>,
        hearing: Option<f64>,
        reaction: Option<f64>,
        reaction_again: Option<f64>,
        fade: Option<f64>,
        memory: Option<f64>,
        noise_memory: Option<f64>,
    ) -> PyResult<Profile> {
        let cone = |GivenCone { range, degrees, notice, through_walls }| Cone {
            range,
            degrees,
            notice,
            through_walls,
        };
        let usual = senses::Profile::default();
        let profile = senses::Profile {
            cones: cones.into_iter().map(cone).collect(),
            hearing: hearing.unwrap_or(usual.hearing),
            reaction: reaction.unwrap_or(usual.reaction),
            reaction_again,
            fade: fade.unwrap_or(usual.fade),
            memory: memory.unwrap_or(usual.memory),
            noise_memory: noise_memory.unwrap_or(usual.noise_memory),
        };
        profile.check().map(|()| Profile(profile)).map_err(raise)
    }

    fn has_in_view(&self, eye: Any, facing: Any, place: Any, is_clear: Any) -> PyResult<bool> {
        let (eye, place) = (Eye::new(vector(eye)?, vector(facing)?), vector(place)?);
        with_test(is_clear, |is_clear| self.0.has_in_view(eye, place, is_clear))
    }

    /// It never changes, so a copy of a world can share it.
    fn __deepcopy__(this: Py<Profile>, _memo: Any) -> Py<Profile> {
        this
    }
}

#[pymethods]
impl Senses {
    #[new]
    #[pyo3(signature = (saved = None))]
    fn new(saved: Option<&[u8]>) -> PyResult<Senses> {
        Ok(Senses(saved.map(decode).transpose().map_err(raise)?.unwrap_or_default()))
    }

    fn save(&self) -> Vec<u8> {
        encode(&self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (Vec<u8>,)) {
        (py.get_type::<Senses>(), (self.save(),))
    }

    /// It looks with a copy, so that the test may read these senses, and one that raises changes nothing.
    fn look(
        this: &Bound<'_, Senses>,
        profile: &Profile,
        seconds: f64,
        eye: Any,
        facing: Any,
        targets: Any,
        is_clear: Any,
    ) -> PyResult<()> {
        let (elapsed, eye) = (duration(seconds)?, Eye::new(vector(eye)?, vector(facing)?));
        let targets = targets.try_iter()?.take(MOST_TARGETS + 1).map(|given| target(&given?));
        let targets = targets.collect::<PyResult<Vec<_>>>()?;
        let mut senses = this.try_borrow()?.0.clone();
        with_test(is_clear, |is_clear| senses.look(&profile.0, elapsed, eye, targets, is_clear))?
            .map_err(raise)?;
        this.try_borrow_mut()?.0 = senses;
        Ok(())
    }

    #[pyo3(signature = (profile, ear, place, *, loudness = 1.0, source = None))]
    fn hear(
        &mut self,
        profile: &Profile,
        ear: Any,
        place: Any,
        loudness: f64,
        source: Option<u64>,
    ) -> PyResult<bool> {
        let sound = source.into_iter().fold(Sound::new(vector(place)?).loudness(loudness), Sound::made_by);
        self.0.hear(&profile.0, vector(ear)?, sound).map_err(raise)
    }

    #[pyo3(signature = (target, age = 0.0))]
    fn learn(&mut self, target: Any, age: f64) -> PyResult<()> {
        self.0.learn(self::target(target)?, duration(age)?).map_err(raise)
    }

    fn forget(&mut self, target: u64) {
        self.0.forget(target);
    }

    fn forget_noise(&mut self) {
        self.0.forget_noise();
    }

    fn sees(&self, target: u64) -> bool {
        self.0.sees(target)
    }

    #[getter]
    fn contacts<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.0.contacts().iter().map(|it| contact(py, it)).collect()
    }

    #[getter]
    fn foe<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.0.foe().map(|it| contact(py, it)).transpose()
    }

    #[getter]
    fn suspect<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.0.suspect().map(|it| contact(py, it)).transpose()
    }

    #[getter]
    fn noise<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.0
            .noise()
            .map(|it| record(py, "Noise")?.call1((tuple(it.place), it.loudness, it.age)))
            .transpose()
    }

    fn explain<'py>(&self, py: Python<'py>, target: u64) -> Object<'py> {
        explanation(py, Explanation::Sight(self.0.explain(target)))
    }

    fn explanations<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.0.explanations().map(|it| explanation(py, it)).collect()
    }
}

fn found<'py>(given: Any<'_, 'py>) -> PyResult<Option<PyRefMut<'py, Senses>>> {
    if given.is_none() {
        return Ok(None);
    }
    let misfit = |_| PyTypeError::new_err(format!("it must give Senses or None, not {given:?}"));
    Ok(Some(given.cast::<Senses>().map_err(misfit)?.try_borrow_mut()?))
}

/// Adds the words of the senses that `find` gives for an agent.
pub fn declare(words: Vocabulary<In<World>>, find: Callback) -> Vocabulary<In<World>> {
    words.lent_senses(move |me, read| {
        find.call(me, |_| Ok(Vec::new()), |given| Ok(found(given)?.map(|senses| read(&senses.0))));
    })
}

/// Has a runtime record and save the senses that `find` gives for a handle.
pub fn keep(runtime: &mut cunning_runtime::Runtime<World>, find: Callback) {
    runtime.keep_lent_senses(move |world, agent, visit| {
        world.call_with_handle(&find, agent, |given| {
            found(given)?.iter_mut().for_each(|senses| visit(&mut senses.0));
            Ok(())
        })
    });
}
