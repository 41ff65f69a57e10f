use microlp::{ComparisonOp, OptimizationDirection, Problem};

/// The mix of strategies that is hardest to beat while playing each with at least the share `floor`, and how far above
/// even the best answer to it scores. That is 0 when the mix is an equilibrium.
pub fn equilibrium(payoffs: &[Vec<f64>], floor: f64) -> (Vec<f64>, f64) {
    let mut problem = Problem::new(OptimizationDirection::Minimize);
    let shares: Vec<_> = payoffs.iter().map(|_| problem.add_var(0.0, (floor, 1.0))).collect();
    let best_answer = problem.add_var(1.0, (0.0, 1.0));
    problem.add_constraint(shares.iter().map(|&share| (share, 1.0)), ComparisonOp::Eq, 1.0);
    for row in payoffs {
        let score = shares.iter().copied().zip(row.iter().copied());
        problem.add_constraint(score.chain([(best_answer, -1.0)]), ComparisonOp::Le, 0.0);
    }
    let solved = problem.solve().expect("an even mix is always possible, and scores are bounded");
    let solved = solved.solution().expect("nothing limits the solver");
    (shares.iter().map(|&share| solved.var_value(share)).collect(), (solved.objective() - 0.5).max(0.0))
}
