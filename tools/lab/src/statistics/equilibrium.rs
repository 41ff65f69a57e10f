use microlp::{ComparisonOp, OptimizationDirection, Problem};

/// The mix of strategies that is hardest to beat.
pub fn equilibrium(payoffs: &[Vec<f64>]) -> Vec<f64> {
    nearest_to_even(payoffs, 0.0, &[1.0]).0
}

/// The mix, with at least the share `floor` of each strategy, against which they all score nearest to even; and the
/// furthest that any does from even. That is 0 for an equilibrium that uses them all.
pub fn fullest_mix(payoffs: &[Vec<f64>], floor: f64) -> (Vec<f64>, f64) {
    nearest_to_even(payoffs, floor, &[1.0, -1.0])
}

/// `sides` has 1 if scores above even count as distance from it, and -1 if those below do.
fn nearest_to_even(payoffs: &[Vec<f64>], floor: f64, sides: &[f64]) -> (Vec<f64>, f64) {
    let mut problem = Problem::new(OptimizationDirection::Minimize);
    let shares: Vec<_> = payoffs.iter().map(|_| problem.add_var(0.0, (floor, 1.0))).collect();
    let distance = problem.add_var(1.0, (0.0, 1.0));
    problem.add_constraint(shares.iter().map(|&share| (share, 1.0)), ComparisonOp::Eq, 1.0);
    for (row, side) in payoffs.iter().flat_map(|row| sides.iter().map(move |side| (row, side))) {
        let score = shares.iter().copied().zip(row.iter().map(|score| side * score));
        problem.add_constraint(score.chain([(distance, -1.0)]), ComparisonOp::Le, side * 0.5);
    }
    let solved = problem.solve().expect("an even mix is always possible, and scores are bounded");
    let solved = solved.solution().expect("nothing limits the solver");
    (shares.iter().map(|&share| solved.var_value(share)).collect(), solved.objective().max(0.0))
}
