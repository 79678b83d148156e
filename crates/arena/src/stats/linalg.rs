//! Dense square matrices and the Cholesky factorisation: all the linear algebra the fits need.

use std::ops::{Index, IndexMut};

/// A square matrix, indexed by `(row, column)`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Matrix {
    order: usize,
    cells: Vec<f64>,
}

impl Matrix {
    pub(crate) fn zeros(order: usize) -> Self {
        Self { order, cells: vec![0.0; order * order] }
    }

    pub(crate) fn row(&self, row: usize) -> &[f64] {
        &self.cells[row * self.order..][..self.order]
    }

    fn row_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.cells[row * self.order..][..self.order]
    }

    /// Adds `weight * x x'` for a sparse vector whose indices ascend, on and below the diagonal
    /// only. That is all that factoring reads.
    pub(crate) fn add_outer(&mut self, x: &[(usize, f64)], weight: f64) {
        debug_assert!(x.is_sorted_by(|a, b| a.0 < b.0));
        for (place, &(i, left)) in x.iter().enumerate() {
            let (row, scaled) = (self.row_mut(i), weight * left);
            if i == place {
                // No index has been skipped so far, and a plain loop vectorises.
                row.iter_mut().zip(&x[..=place]).for_each(|(cell, x)| *cell += scaled * x.1);
            } else {
                x[..=place].iter().for_each(|&(j, right)| row[j] += scaled * right);
            }
        }
    }

    /// `x' self y` for sparse vectors.
    pub(crate) fn form(&self, x: &[(usize, f64)], y: &[(usize, f64)]) -> f64 {
        let row = |i| y.iter().map(|&(j, right)| self[(i, j)] * right).sum::<f64>();
        x.iter().map(|&(i, left)| left * row(i)).sum()
    }

    /// Factors a positive semi-definite matrix, leaving out each column that the earlier ones
    /// explain to within the fraction `tolerance` of its diagonal.
    pub(crate) fn cholesky_skipping(&self, tolerance: f64) -> Cholesky {
        let mut lower = Matrix::zeros(self.order);
        for i in 0..self.order {
            for j in 0..=i {
                let rest = self[(i, j)] - dot(&lower.row(i)[..j], &lower.row(j)[..j]);
                if j < i && lower[(j, j)] > 0.0 {
                    lower[(i, j)] = rest / lower[(j, j)];
                } else if j == i && rest > tolerance * self[(i, i)] {
                    lower[(i, i)] = rest.sqrt();
                }
            }
        }
        Cholesky { lower }
    }
}

impl Index<(usize, usize)> for Matrix {
    type Output = f64;
    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.cells[row * self.order + column]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f64 {
        &mut self.cells[row * self.order + column]
    }
}

/// A matrix as `L L'`. Columns that were left out solve to zero.
#[derive(Clone, Debug)]
pub(crate) struct Cholesky {
    lower: Matrix,
}

impl Cholesky {
    pub(crate) fn keeps(&self, column: usize) -> bool {
        self.lower[(column, column)] > 0.0
    }

    /// The `x` for which `matrix x = right`.
    pub(crate) fn solve(&self, right: &[f64]) -> Vec<f64> {
        let mut x = right.to_vec();
        for i in 0..x.len() {
            let row = self.lower.row(i);
            x[i] = if self.keeps(i) { (x[i] - dot(&row[..i], &x[..i])) / row[i] } else { 0.0 };
        }
        self.solve_upper(x)
    }

    /// The `x` for which `L' x = right`. Standard normal draws come out with the inverse of the
    /// matrix as their covariance.
    pub(crate) fn solve_upper(&self, mut x: Vec<f64>) -> Vec<f64> {
        for i in (0..x.len()).rev() {
            let row = self.lower.row(i);
            let value = if self.keeps(i) { x[i] / row[i] } else { 0.0 };
            x[i] = value;
            x[..i].iter_mut().zip(row).for_each(|(x, l)| *x -= l * value);
        }
        x
    }

    pub(crate) fn inverse(&self) -> Matrix {
        let order = self.lower.order;
        let mut inverse = Matrix::zeros(order);
        for i in 0..order {
            let mut unit = vec![0.0; order];
            unit[i] = 1.0;
            inverse.row_mut(i).copy_from_slice(&self.solve(&unit));
        }
        inverse
    }
}

pub(crate) fn dot(left: &[f64], right: &[f64]) -> f64 {
    debug_assert_eq!(left.len(), right.len());
    // Four running sums let the compiler vectorise, which one sum's fixed order forbids.
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<4>(), right.as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (l, r) in left.iter().zip(right) {
        for lane in 0..4 {
            sums[lane] += l[lane] * r[lane];
        }
    }
    let rest: f64 = left_rest.iter().zip(right_rest).map(|(l, r)| l * r).sum();
    sums.iter().sum::<f64>() + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matrix(rows: [[f64; 3]; 3]) -> Matrix {
        Matrix { order: 3, cells: rows.concat() }
    }

    #[test]
    fn the_inverse_undoes_the_matrix() {
        let a = matrix([[4.0, 12.0, -16.0], [12.0, 37.0, -43.0], [-16.0, -43.0, 98.0]]);
        let factor = a.cholesky_skipping(0.0);
        assert_eq!(factor.lower, matrix([[2.0, 0.0, 0.0], [6.0, 1.0, 0.0], [-8.0, 5.0, 3.0]]));
        assert!((factor.inverse()[(2, 2)] - 1.0 / 9.0).abs() < 1e-12);
    }

    #[test]
    fn a_column_that_repeats_earlier_ones_is_left_out() {
        let a = matrix([[1.0, 2.0, 0.0], [2.0, 4.0, 0.0], [0.0, 0.0, 9.0]]);
        let factor = a.cholesky_skipping(1e-9);
        assert_eq!([0, 1, 2].map(|i| factor.keeps(i)), [true, false, true]);
        assert_eq!(factor.solve(&[2.0, 4.0, 9.0]), [2.0, 0.0, 1.0]);
    }
}
