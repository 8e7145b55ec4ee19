# Writes the synthetic SPSS, Stata and text files in ../table/fixtures with haven and base R.
# Run from this folder: Rscript table-fixtures.R
library(haven)
out <- function(name) file.path("../table/fixtures", name)

survey <- data.frame(
  participant_number = 1:8,
  score = c(1.25, -2.5, NA, 1e6, 0.1, 151, 152, -100),
  town = c("Zürich", "Köln", "", "東京", "Köln", "a, \"b\"", "Zürich", "Köln"),
  essay = c(strrep("é0123456789", 50), "short", "", strrep("x", 255), strrep("y", 256), "e", "f", "short")
)
sexes <- c(1, 2, 2, 1, 9, 1, 2, 1)
moods <- c(1, 2, 3, 4, 5, 97, 99, -1)

spss <- survey
spss$sex <- labelled_spss(sexes, c(male = 1, female = 2, refused = 9), na_values = 9)
spss$mood <- labelled_spss(moods, c(low = 1, high = 5), na_values = -1, na_range = c(97, 99))
spss$code <- labelled_spss(c("a", "b", "zz", "a", "b", "a", "zz", "b"), c(unknown = "zz"), na_values = "zz")
write_sav(spss, out("survey.sav"), compress = "byte")
write_sav(spss, out("survey-plain.sav"), compress = "none")
write_sav(spss, out("survey.zsav"), compress = "zsav")

stata <- survey
stata$sex <- labelled(replace(sexes, 5, tagged_na("a")), c(male = 1, female = 2, refused = tagged_na("a")))
stata$mood <- labelled(replace(moods, 6:8, tagged_na("b", "z", "c")), c(low = 1, high = 5))
stata$code <- c("a", "b", "", "a", "b", "a", "", "b")
write_dta(stata, out("survey-14.dta"), version = 14, strl_threshold = 300)
write_dta(stata, out("survey-15.dta"), version = 15)
write_dta(stata[c("participant_number", "score", "sex", "mood", "code")], out("survey-13.dta"), version = 13)
write_dta(stata["score"], out("survey-12.dta"), version = 12)

dates <- data.frame(day = as.Date("1960-01-03"))
write_sav(dates, out("dates.sav"))
write_dta(dates, out("dates.dta"))

write.csv(survey, out("write-csv.csv"))
write.csv2(survey, out("write-csv2.csv"))
write.table(survey, out("write-table.txt"))
write.table(survey, out("write-table.tsv"), sep = "\t")

# One small trial, in R's own formats and in SAS's. Its region "NA" is North America.
trial <- data.frame(
  id = 1:4,
  score = c(1.25, -2.5, NA, 1e6),
  region = c("NA", "EU", "NA", "Zürich"),
  dose = factor(c("low", "high", NA, "none"), levels = c("none", "low", "high")),
  ward = factor(c(10, 9, 10, 9)),
  done = c(TRUE, FALSE, NA, TRUE),
  day = as.Date("1970-01-03") + 0:3,
  code = as.character(1:4 * 1.5),
  sex = labelled(c(1, 2, 2, 1), c(male = 1, female = 2))
)
trial$z <- scale(1:4, scale = FALSE)
trial$tags <- list("a", 1:2, NULL, quote(stop("evaluated")))
saveRDS(trial, out("trial.rds"))
saveRDS(trial, out("trial-2.rds"), version = 2, compress = FALSE)
saveRDS(trial, out("trial-xz.rds"), compress = "xz")
local({
  compiled <- compiler::cmpfun(function(x) for (i in x) if (i > 1) stop("evaluated") else c(i, i))
  model <- lm(score ~ id, trial[1:2])
  environment(compiled) <- attr(model$terms, ".Environment") <- attr(attr(model$model, "terms"), ".Environment") <- globalenv()
  store <- list2env(list(a = 1i, b = as.raw(1), c = sum), parent = asNamespace("stats"))
  other <- data.frame(w = 1:3, v = 3:1)
  save(compiled, model, store, other, trial, file = out("trial.RData"), compress = FALSE)
})
write_xpt(trial[c("id", "score", "region", "day")], out("trial-5.xpt"), version = 5, name = "trial")
write_xpt(data.frame(participant_number = 1:2, arm = c("a", "b")), out("trial-8.xpt"), version = 8, name = "trial")
write_dta(stata[c("score", "sex", "mood", "code")], out("survey-8.dta"), version = 8)
write_sav(
  data.frame(
    region = trial$region,
    sex = labelled(c("M", "F", "F", "X"), c(man = "M", woman = "F")),
    site = labelled(c("north-east-1", "b", "b", "b"), c(Hull = "north-east-1"))
  ),
  out("texts.sav")
)
