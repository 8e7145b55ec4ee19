# Makes wellbeing.sav, a wide SPSS file of a trial with three visits. It is synthetic: no real person is in it.
# Run from the repository's root, with haven: Rscript examples/make-wellbeing.R
library(haven)
set.seed(2)
n <- 120
arm <- rep(1:2, n / 2)
age <- round(runif(n, 20, 70))
person <- rnorm(n, 0, 0.7)
stays <- sample(1:3, n, replace = TRUE, prob = c(0.05, 0.1, 0.85))
trial <- data.frame(id = 1:n, arm = labelled(arm, c(waitlist = 1, therapy = 2)), age = age)
for (visit in 1:3) {
  mood <- 2.8 + 0.01 * (age - 45) + person + (visit - 1) * c(0.05, 0.35)[arm] + rnorm(n, 0, 0.4)
  for (item in c("calm", "glad", "tense")) {
    answer <- pmin(5, pmax(1, round(mood + rnorm(n, 0, 0.6))))
    if (item == "tense") answer <- 6 - answer
    answer[runif(n) < 0.03] <- 9
    answer[visit > stays] <- NA
    trial[[paste0(item, visit)]] <- labelled_spss(answer, c(never = 1, always = 5, skipped = 9), na_values = 9)
  }
}
write_sav(trial, "examples/wellbeing.sav")
