// Makes schools.csv, reaction.csv, clinics.csv and trial.csv, which are synthetic: no real person or school is in them.
// Run from the repository's root: node examples/make.mjs
import { writeFileSync } from "node:fs";
import { draws } from "../bench/support/synthetic.mjs";

function save(name, rows) {
  const lines = [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => cells.join(","));
  writeFileSync(new URL(name, import.meta.url), `${lines.join("\n")}\n`);
}

/** A negative binomial count of shape 2: the sum of two geometric counts. */
function overdispersedCount(mean, { uniform }) {
  const geometric = () => Math.floor(Math.log(uniform()) / Math.log(mean / (mean + 2)));
  return geometric() + geometric();
}

/** Pupils in 60 schools. The slope of ses varies between schools, and is flatter in private ones. */
function schools(random) {
  const { uniform, normal, below } = random;
  return Array.from({ length: 60 }, (_, school) => {
    const isPrivate = uniform() < 0.35;
    const size = 200 + 10 * below(90);
    const [intake, level, slope, attendance] = [0.4 * normal(), 3 * normal(), 1.8 * normal(), 0.35 * normal()];
    return Array.from({ length: 12 + below(17) }, () => {
      const isGirl = uniform() < 0.5;
      const ses = Number((intake + 0.9 * normal()).toFixed(2));
      const homework = Math.max(0, Math.round(2 * (4 + 0.5 * ses + 1.8 * normal())) / 2);
      const expected =
        46 + level + 3.5 * isPrivate + 1.5 * isGirl + 0.7 * homework + (4 + slope - 2.2 * isPrivate) * ses;
      return {
        school: `S${String(school + 1).padStart(2, "0")}`,
        sector: isPrivate ? "private" : "public",
        size,
        sex: isGirl ? "girl" : "boy",
        ses,
        homework,
        score: (expected + 7 * normal()).toFixed(1),
        passed: uniform() < 1 / (1 + Math.exp((48 - expected) / 4.5)) ? "yes" : "no",
        absences: overdispersedCount(Math.exp(1.2 + attendance - 0.25 * ses), random),
      };
    });
  }).flat();
}

/** Adults' reaction times in milliseconds. They slow with age, faster late in life, and smokers are slower. */
function reaction({ uniform, normal, below }) {
  return Array.from({ length: 240 }, () => {
    const age = 20 + below(66);
    const smoker = ["never", "never", "former", "current"][below(4)];
    const sleep = 7 + normal();
    const delay = { never: 0, former: 8, current: 24 }[smoker];
    const rt = 410 + 2.1 * (age - 20) + 0.035 * (age - 50) ** 2 + delay - 4 * (sleep - 7) + 48 * normal();
    return { rt: Math.round(rt), age, sex: uniform() < 0.5 ? "female" : "male", smoker, sleep: sleep.toFixed(1) };
  });
}

/** Patients of 40 clinics. Therapy raises their ratings and lowers their visits, and some who live far away never come. */
function clinics(random) {
  const { uniform, normal, below } = random;
  const logistic = () => Math.log(1 / uniform() - 1);
  return Array.from({ length: 40 }, (_, clinic) => {
    const [care, demand] = [0.7 * normal(), 0.3 * normal()];
    return Array.from({ length: 10 + below(11) }, () => {
      const treated = uniform() < 0.5;
      const [age, distance] = [25 + below(50), 1 + below(30)];
      const content = care + 0.9 * treated - 0.015 * (age - 50) + logistic();
      const comes = 2.2 - 0.1 * distance + logistic() > 0;
      const need = Math.exp(1.5 + demand - 0.3 * treated + 0.01 * (age - 50));
      const visits = comes ? overdispersedCount(need, random) : 0;
      return {
        clinic: `C${String(clinic + 1).padStart(2, "0")}`,
        arm: treated ? "therapy" : "control",
        age,
        distance,
        rating: ["poor", "fair", "good", "excellent"][[-1, 0.4, 2].filter((threshold) => content > threshold).length],
        visits,
        cost: visits && Math.round(60 * need * Math.exp(0.5 * normal())),
        wait: (18 * Math.exp(demand + 0.45 * normal())).toFixed(1),
        adherence: (1 / (1 + Math.exp(-0.6 - 0.4 * treated - 0.4 * care - 0.7 * normal()))).toFixed(3),
      };
    });
  }).flat();
}

/** Patients' symptom scores at four visits. The drug's effect grows, and those who do badly tend to leave. */
function trial({ uniform, normal }) {
  return Array.from({ length: 160 }, (_, patient) => {
    const [treated, baseline, level] = [patient % 2 === 1, Math.round(30 + 5 * normal()), 0.5 * normal()];
    const rows = [];
    let series = normal();
    for (const [visit, week] of [2, 4, 8, 12].entries()) {
      const error = (level + series) * (3 + visit);
      const score = 6 + 0.7 * baseline - 1.2 * visit - treated * (0.5 + visit) + error;
      const arm = treated ? "treated" : "control";
      const row = { patient: `P${patient + 1}`, arm, baseline, visit: `Week ${week}`, score: score.toFixed(1) };
      if (uniform() > 0.04) rows.push(row);
      if (uniform() < 0.22 / (1 + Math.exp(-error / 3))) break;
      series = 0.65 * series + 0.76 * normal();
    }
    return rows;
  }).flat();
}

save("schools.csv", schools(draws(1)));
save("reaction.csv", reaction(draws(2)));
save("clinics.csv", clinics(draws(3)));
save("trial.csv", trial(draws(4)));
