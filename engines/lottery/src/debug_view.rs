use cunning_expr::Host;
use serde::Serialize;

use crate::model::Terms;
use crate::{Chooser, Cooling, Draw, Lottery, Weights};

/// An agent's state of mind, as the studio draws it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "lottery.ts"))]
#[non_exhaustive]
pub struct DebugView {
    /// The weights file's name.
    pub file: String,
    /// The agent's level.
    pub level: f64,
    /// Every ability, and whether the agent has it now.
    pub abilities: Vec<(String, bool)>,
    /// Each lottery that it is committed in, and the ticket.
    pub commitments: Vec<(String, String)>,
    /// Each lottery that has a current choice, and the ticket.
    pub current: Vec<(String, String)>,
    /// The id of each option that is cooling down now.
    pub cooldowns: Vec<(String, Cooling)>,
    /// Every response curve of the file.
    pub curves: Vec<CurveView>,
    /// For the host to fill with the draws worth showing, newest first.
    pub draws: Vec<Draw>,
    /// For the host to fill with what the agent knows.
    pub boards: Vec<Board>,
}

/// A response curve, to draw.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "lottery.ts"))]
#[non_exhaustive]
pub struct CurveView {
    /// The name of its lottery.
    pub lottery: String,
    /// The name of its option.
    pub option: String,
    /// The id of that, such as `tactic.clinch`.
    pub id: String,
    /// Its factor's name.
    pub factor: String,
    /// Its input, as written.
    pub input: String,
    /// Inputs, from the least to the greatest, each with the factor that it gives.
    pub points: Vec<[f64; 2]>,
    /// The same, for the agent's input now, if that is known.
    pub present: Option<[f64; 2]>,
}

/// A small table in a [`DebugView`].
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "lottery.ts"))]
pub struct Board {
    /// Its heading.
    pub title: String,
    /// The first row heads the columns. A cell is text, and may have a bar behind it from 0 to 1.
    pub rows: Vec<Vec<(String, Option<f64>)>>,
}

impl<H: Host> Weights<H> {
    /// A chooser's abilities, commitments, current choices and cooldowns, and the file's curves.
    pub fn picture(&self, chooser: &Chooser) -> DebugView {
        self.picture_with(chooser, |_| Vec::new())
    }

    /// The same, with the present input of each curve.
    pub fn picture_in(&self, chooser: &Chooser, context: &H::Context<'_>) -> DebugView {
        self.picture_with(chooser, |lottery| lottery.curve_inputs(chooser, context))
    }

    pub(crate) fn picture_with(
        &self,
        chooser: &Chooser,
        inputs: impl Fn(&Lottery<'_, H>) -> Vec<Option<f64>>,
    ) -> DebugView {
        let histories = self
            .model
            .lotteries
            .iter()
            .filter_map(|terms| Some((terms, chooser.histories.get(&terms.name)?)));
        let current = histories
            .clone()
            .filter_map(|(terms, it)| Some((terms.name.clone(), it.current.clone()?.ticket)));
        let cooldowns = histories.flat_map(|(terms, history)| {
            terms
                .options
                .iter()
                .filter_map(|option| history.cooling(option).map(|it| (terms.id_of(option), it)))
        });
        DebugView {
            file: self.source.name().to_owned(),
            level: chooser.level(),
            abilities: self
                .model
                .abilities
                .iter()
                .map(|(name, _)| (name.clone(), self.can(chooser, name)))
                .collect(),
            commitments: chooser.commitments.clone().into_iter().collect(),
            current: current.collect(),
            cooldowns: cooldowns.collect(),
            curves: self.lotteries().flat_map(|lottery| curves(lottery.terms, inputs(&lottery))).collect(),
            draws: Vec::new(),
            boards: Vec::new(),
        }
    }
}

fn curves(terms: &Terms, inputs: Vec<Option<f64>>) -> impl Iterator<Item = CurveView> {
    let curves = terms.options.iter().flat_map(|option| option.curves().map(move |curve| (option, curve)));
    curves.zip(inputs.into_iter().chain(std::iter::repeat(None))).map(|((option, (factor, curve)), input)| {
        CurveView {
            lottery: terms.name.clone(),
            option: option.name.clone(),
            id: terms.id_of(option),
            factor: factor.to_owned(),
            input: curve.text.clone(),
            points: curve.response.outline(),
            present: input.filter(|input| input.is_finite()).map(|input| [input, curve.response.at(input)]),
        }
    })
}
