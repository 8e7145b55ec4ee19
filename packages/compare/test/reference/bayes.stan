// The models of bayes.R, written out plainly. X and Z come centred, and the priors' numbers come with the data.
data {
  int family; // 1 binomial logit, 2 negative binomial with extra zeros, 3 ordinal probit, 4 gamma with a hurdle, 5 beta
  int N, K, Q, J, H, T;
  vector[N] y, shift, kept, z;
  array[N] int count, trials, g, h;
  matrix[N, K] X;
  matrix[N, Q] Z;
  real centre, width, zero_centre;
  vector[K] scale;
  vector[Q] sd_scale;
  vector[T] places;
  real df; // of the coefficients' Student-t priors; 0 for normal ones
}
parameters {
  real intercept;
  vector[K] b;
  vector<lower=0>[Q] sd_g;
  cholesky_factor_corr[Q] L;
  matrix[Q, J] u;
  real<lower=0> sd_h, v;
  vector[H] e;
  vector[2] zero;
  ordered[T] cuts;
}
transformed parameters {
  vector[N] log_lik;
  {
    matrix[J, Q] effects = (diag_pre_multiply(sd_g, L) * u)';
    vector[N] eta = shift + intercept + X * b + rows_dot_product(Z, effects[g]);
    real shape = inv_square(v);
    if (H > 0) eta += sd_h * e[h];
    for (i in 1:N) {
      real odds = zero[1] + zero[2] * z[i];
      if (family == 1) log_lik[i] = binomial_logit_lpmf(count[i] | trials[i], eta[i]);
      if (family == 2) {
        log_lik[i] = log1m_inv_logit(odds) + neg_binomial_2_log_lpmf(count[i] | eta[i], shape);
        if (count[i] == 0) log_lik[i] = log_sum_exp(log_lik[i], log_inv_logit(odds));
      }
      if (family == 3) log_lik[i] = ordered_probit_lpmf(count[i] | eta[i], cuts);
      if (family == 4) log_lik[i] = y[i] == 0 ? log_inv_logit(odds) : log1m_inv_logit(odds) + gamma_lpdf(y[i] | shape, shape * exp(-eta[i]));
      if (family == 5) log_lik[i] = beta_proportion_lpdf(y[i] | inv_logit(eta[i]), shape);
    }
  }
}
model {
  intercept ~ normal(centre, width);
  if (df > 0) b ~ student_t(df, 0, scale);
  else b ~ normal(0, scale);
  sd_g ~ normal(0, sd_scale);
  L ~ lkj_corr_cholesky(2);
  to_vector(u) ~ std_normal();
  sd_h ~ normal(0, width / 2);
  e ~ std_normal();
  v ~ std_normal();
  zero ~ normal([zero_centre, 0], [2.5, 2.5 / sd(z)]);
  cuts ~ normal(places, width);
  target += dot_product(kept, log_lik);
}
