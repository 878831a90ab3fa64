//! The simplex method in whole numbers (Edmonds's pivoting), with Bland's rule against cycling.

/// A solution, as numerators over one denominator.
pub struct Vertex {
    pub values: Vec<i64>,
    pub denominator: i64,
}

/// Maximises the last variable, over variables that are at least 0. A row is the coefficients of a
/// constraint and then the limit of their sum, which is at least 0. The maximum must be finite.
///
/// Every entry is a minor of the rows, so a dozen columns of 0 and ±1 are far from overflow.
pub fn maximise_last(mut rows: Vec<Vec<i64>>, variables: usize) -> Vertex {
    let constraints = rows.len();
    let mut objective = vec![0; variables + 1];
    objective[variables - 1] = -1;
    rows.push(objective);
    // Labels: the variables, and then the slack of each constraint.
    let mut outside: Vec<usize> = (0..variables).collect();
    let mut basis: Vec<usize> = (variables..variables + constraints).collect();
    let mut denominator = 1;
    while let Some(column) =
        (0..variables).filter(|&column| rows[constraints][column] < 0).min_by_key(|&c| outside[c])
    {
        let tightest = |&a: &usize, &b: &usize| {
            let ratios =
                (rows[a][variables] * rows[b][column]).cmp(&(rows[b][variables] * rows[a][column]));
            ratios.then(basis[a].cmp(&basis[b]))
        };
        let limiting = (0..constraints).filter(|&row| rows[row][column] > 0);
        let pivot_row = limiting.min_by(tightest).expect("the maximum is finite");
        let pivots = rows[pivot_row].clone();
        for (_, row) in rows.iter_mut().enumerate().filter(|(index, _)| *index != pivot_row) {
            let factor = row[column];
            for (entry, pivot) in row.iter_mut().zip(&pivots) {
                *entry = (*entry * pivots[column] - factor * pivot) / denominator;
            }
            row[column] = -factor;
        }
        rows[pivot_row][column] = denominator;
        denominator = pivots[column];
        std::mem::swap(&mut outside[column], &mut basis[pivot_row]);
    }
    let value =
        |variable| basis.iter().position(|&b| b == variable).map_or(0, |row| rows[row][variables]);
    Vertex { values: (0..variables).map(value).collect(), denominator }
}
