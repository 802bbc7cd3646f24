<?xml version="1.0" encoding="utf-8"?>
<testsuites name="standard" tests="688" failures="0" errors="0">
  <testsuite name="cpsval" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="the run is complete" classname="cpsval" />
  </testsuite>
  <testsuite name="mondrian_cps" tests="396" failures="0" errors="0" skipped="64">
    <testcase name="lower_bound_coverage in ladder-none" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in ladder-independent" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in ladder-one-end" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in ladder-staggered" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in ladder-type-ii" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in ladder-covariate" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in ladder-covariate: holds. It covers 90.55% ± 0.05 (approximate; exact interval 88.6% to 90.9%) where it promises 90%." />
    </testcase>
    <testcase name="lower_bound_coverage in ladder-risk" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in ladder-risk: holds. It covers 90.44% ± 0.05 (approximate; exact interval 88.5% to 90.8%) where it promises 90%." />
    </testcase>
    <testcase name="lower_bound_coverage in ladder-positivity" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in ladder-positivity: holds. It covers 91.08% ± 0.05 (approximate; exact interval 88.7% to 91.4%) where it promises 90%." />
    </testcase>
    <testcase name="lower_bound_coverage in ladder-clayton" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in ladder-clayton: violated. It covers 84.8% ± 0.2 (approximate; exact interval 79% to 86%) where it promises 90%." />
    </testcase>
    <testcase name="lower_bound_coverage in ladder-gaussian" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in ladder-gaussian: violated. It covers 80.5% ± 0.1 (approximate; exact interval 75% to 82%) where it promises 90%." />
    </testcase>
    <testcase name="lower_bound_coverage in ladder-jump-up" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in ladder-jump-down" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in ladder-inspections" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in ladder-random-inspections" classname="mondrian_cps" />
    <testcase name="product_identity in uncensored" classname="mondrian_cps" />
    <testcase name="product_dominance in uncensored" classname="mondrian_cps" />
    <testcase name="product_uniformity in uncensored" classname="mondrian_cps" />
    <testcase name="upper_validity in uncensored" classname="mondrian_cps" />
    <testcase name="lower_validity in uncensored" classname="mondrian_cps" />
    <testcase name="uniformity in uncensored" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in uncensored" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in uncensored" classname="mondrian_cps" />
    <testcase name="calibration in uncensored" classname="mondrian_cps" />
    <testcase name="bin_calibration in uncensored" classname="mondrian_cps" />
    <testcase name="monotone_curves in uncensored" classname="mondrian_cps" />
    <testcase name="monotone_p_values in uncensored" classname="mondrian_cps" />
    <testcase name="monotone_bounds in uncensored" classname="mondrian_cps" />
    <testcase name="km_plus_one_agreement in uncensored" classname="mondrian_cps" />
    <testcase name="product_identity in independent-15" classname="mondrian_cps" />
    <testcase name="product_dominance in independent-15" classname="mondrian_cps" />
    <testcase name="upper_validity in independent-15" classname="mondrian_cps" />
    <testcase name="lower_validity in independent-15" classname="mondrian_cps" />
    <testcase name="uniformity in independent-15" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in independent-15" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in independent-15" classname="mondrian_cps" />
    <testcase name="calibration in independent-15" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in independent-15: holds. Where the curves say that 1% survive, 0.17% ± 0.01 (approximate; exact interval 0.1% to 2.9%) do." />
    </testcase>
    <testcase name="monotone_curves in independent-15" classname="mondrian_cps" />
    <testcase name="monotone_p_values in independent-15" classname="mondrian_cps" />
    <testcase name="monotone_bounds in independent-15" classname="mondrian_cps" />
    <testcase name="product_identity in independent-50" classname="mondrian_cps" />
    <testcase name="product_dominance in independent-50" classname="mondrian_cps" />
    <testcase name="upper_validity in independent-50" classname="mondrian_cps" />
    <testcase name="lower_validity in independent-50" classname="mondrian_cps" />
    <testcase name="uniformity in independent-50" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in independent-50" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in independent-50" classname="mondrian_cps" />
    <testcase name="calibration in independent-50" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in independent-50: violated. Where the curves say that 30% survive, 25.3% ± 0.2 (approximate; exact interval 24% to 27.9%) do." />
    </testcase>
    <testcase name="bin_uniformity in independent-50" classname="mondrian_cps" />
    <testcase name="monotone_curves in independent-50" classname="mondrian_cps" />
    <testcase name="monotone_p_values in independent-50" classname="mondrian_cps" />
    <testcase name="monotone_bounds in independent-50" classname="mondrian_cps" />
    <testcase name="km_plus_one_agreement in independent-50" classname="mondrian_cps" />
    <testcase name="product_identity in independent-90" classname="mondrian_cps" />
    <testcase name="product_dominance in independent-90" classname="mondrian_cps" />
    <testcase name="upper_validity in independent-90" classname="mondrian_cps" />
    <testcase name="lower_validity in independent-90" classname="mondrian_cps" />
    <testcase name="uniformity in independent-90" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in independent-90" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in independent-90" classname="mondrian_cps" />
    <testcase name="calibration in independent-90" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in independent-90: violated. Where the curves say that 75% survive, 21.0% ± 0.4 (approximate; exact interval 18% to 27%) do." />
    </testcase>
    <testcase name="monotone_curves in independent-90" classname="mondrian_cps" />
    <testcase name="monotone_p_values in independent-90" classname="mondrian_cps" />
    <testcase name="monotone_bounds in independent-90" classname="mondrian_cps" />
    <testcase name="km_plus_one_agreement in independent-90" classname="mondrian_cps" />
    <testcase name="product_identity in small-uncensored" classname="mondrian_cps" />
    <testcase name="product_dominance in small-uncensored" classname="mondrian_cps" />
    <testcase name="upper_validity in small-uncensored" classname="mondrian_cps" />
    <testcase name="lower_validity in small-uncensored" classname="mondrian_cps" />
    <testcase name="uniformity in small-uncensored" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in small-uncensored" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in small-uncensored" classname="mondrian_cps" />
    <testcase name="interval_coverage in small-uncensored" classname="mondrian_cps" />
    <testcase name="monotone_curves in small-uncensored" classname="mondrian_cps" />
    <testcase name="monotone_p_values in small-uncensored" classname="mondrian_cps" />
    <testcase name="monotone_bounds in small-uncensored" classname="mondrian_cps" />
    <testcase name="km_plus_one_agreement in small-uncensored" classname="mondrian_cps" />
    <testcase name="product_identity in small-50" classname="mondrian_cps" />
    <testcase name="product_dominance in small-50" classname="mondrian_cps" />
    <testcase name="upper_validity in small-50" classname="mondrian_cps" />
    <testcase name="lower_validity in small-50" classname="mondrian_cps" />
    <testcase name="uniformity in small-50" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in small-50" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in small-50" classname="mondrian_cps" />
    <testcase name="interval_coverage in small-50" classname="mondrian_cps" />
    <testcase name="survivor_lower_bound_coverage in small-50" classname="mondrian_cps" />
    <testcase name="survivor_upper_bound_coverage in small-50" classname="mondrian_cps" />
    <testcase name="monotone_curves in small-50" classname="mondrian_cps" />
    <testcase name="monotone_p_values in small-50" classname="mondrian_cps" />
    <testcase name="monotone_bounds in small-50" classname="mondrian_cps" />
    <testcase name="km_plus_one_agreement in small-50" classname="mondrian_cps" />
    <testcase name="product_identity in administrative-50" classname="mondrian_cps" />
    <testcase name="product_dominance in administrative-50" classname="mondrian_cps" />
    <testcase name="upper_validity in administrative-50" classname="mondrian_cps" />
    <testcase name="lower_validity in administrative-50" classname="mondrian_cps" />
    <testcase name="uniformity in administrative-50" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in administrative-50" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in administrative-50" classname="mondrian_cps" />
    <testcase name="calibration in administrative-50" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in administrative-50: violated. Where the curves say that 55% survive, 28.4% ± 0.2 (approximate; exact interval 26% to 33%) do." />
    </testcase>
    <testcase name="monotone_curves in administrative-50" classname="mondrian_cps" />
    <testcase name="monotone_p_values in administrative-50" classname="mondrian_cps" />
    <testcase name="monotone_bounds in administrative-50" classname="mondrian_cps" />
    <testcase name="km_plus_one_agreement in administrative-50" classname="mondrian_cps" />
    <testcase name="product_identity in staggered-50" classname="mondrian_cps" />
    <testcase name="product_dominance in staggered-50" classname="mondrian_cps" />
    <testcase name="upper_validity in staggered-50" classname="mondrian_cps" />
    <testcase name="lower_validity in staggered-50" classname="mondrian_cps" />
    <testcase name="uniformity in staggered-50" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in staggered-50" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in staggered-50" classname="mondrian_cps" />
    <testcase name="monotone_curves in staggered-50" classname="mondrian_cps" />
    <testcase name="monotone_p_values in staggered-50" classname="mondrian_cps" />
    <testcase name="monotone_bounds in staggered-50" classname="mondrian_cps" />
    <testcase name="product_identity in type-ii-50" classname="mondrian_cps" />
    <testcase name="product_dominance in type-ii-50" classname="mondrian_cps" />
    <testcase name="upper_validity in type-ii-50" classname="mondrian_cps" />
    <testcase name="lower_validity in type-ii-50" classname="mondrian_cps" />
    <testcase name="uniformity in type-ii-50" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in type-ii-50" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in type-ii-50" classname="mondrian_cps" />
    <testcase name="monotone_curves in type-ii-50" classname="mondrian_cps" />
    <testcase name="monotone_p_values in type-ii-50" classname="mondrian_cps" />
    <testcase name="monotone_bounds in type-ii-50" classname="mondrian_cps" />
    <testcase name="km_plus_one_agreement in type-ii-50" classname="mondrian_cps" />
    <testcase name="product_identity in discrete" classname="mondrian_cps" />
    <testcase name="product_dominance in discrete" classname="mondrian_cps" />
    <testcase name="product_uniformity in discrete" classname="mondrian_cps" />
    <testcase name="upper_validity in discrete" classname="mondrian_cps" />
    <testcase name="lower_validity in discrete" classname="mondrian_cps" />
    <testcase name="uniformity in discrete" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in discrete" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in discrete" classname="mondrian_cps" />
    <testcase name="monotone_curves in discrete" classname="mondrian_cps" />
    <testcase name="monotone_p_values in discrete" classname="mondrian_cps" />
    <testcase name="monotone_bounds in discrete" classname="mondrian_cps" />
    <testcase name="km_plus_one_agreement in discrete" classname="mondrian_cps" />
    <testcase name="exact_p_values in discrete" classname="mondrian_cps" />
    <testcase name="exact_validity in discrete" classname="mondrian_cps" />
    <testcase name="exact_uniformity in discrete" classname="mondrian_cps" />
    <testcase name="exact_survivor_validity in discrete" classname="mondrian_cps" />
    <testcase name="product_identity in cure-50" classname="mondrian_cps" />
    <testcase name="product_dominance in cure-50" classname="mondrian_cps" />
    <testcase name="upper_validity in cure-50" classname="mondrian_cps" />
    <testcase name="lower_validity in cure-50" classname="mondrian_cps" />
    <testcase name="uniformity in cure-50" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in cure-50" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in cure-50" classname="mondrian_cps" />
    <testcase name="monotone_curves in cure-50" classname="mondrian_cps" />
    <testcase name="monotone_p_values in cure-50" classname="mondrian_cps" />
    <testcase name="monotone_bounds in cure-50" classname="mondrian_cps" />
    <testcase name="km_plus_one_agreement in cure-50" classname="mondrian_cps" />
    <testcase name="product_identity in cohort" classname="mondrian_cps" />
    <testcase name="product_dominance in cohort" classname="mondrian_cps" />
    <testcase name="upper_validity in cohort" classname="mondrian_cps" />
    <testcase name="lower_validity in cohort" classname="mondrian_cps" />
    <testcase name="uniformity in cohort" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in cohort" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in cohort" classname="mondrian_cps" />
    <testcase name="monotone_curves in cohort" classname="mondrian_cps" />
    <testcase name="monotone_p_values in cohort" classname="mondrian_cps" />
    <testcase name="monotone_bounds in cohort" classname="mondrian_cps" />
    <testcase name="km_plus_one_agreement in cohort" classname="mondrian_cps" />
    <testcase name="upper_validity in sharp-score" classname="mondrian_cps" />
    <testcase name="lower_validity in sharp-score" classname="mondrian_cps" />
    <testcase name="product_identity in wrong-model-uncensored" classname="mondrian_cps" />
    <testcase name="product_dominance in wrong-model-uncensored" classname="mondrian_cps" />
    <testcase name="upper_validity in wrong-model-uncensored" classname="mondrian_cps" />
    <testcase name="lower_validity in wrong-model-uncensored" classname="mondrian_cps" />
    <testcase name="uniformity in wrong-model-uncensored" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in wrong-model-uncensored" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in wrong-model-uncensored" classname="mondrian_cps" />
    <testcase name="calibration in wrong-model-uncensored" classname="mondrian_cps" />
    <testcase name="monotone_curves in wrong-model-uncensored" classname="mondrian_cps" />
    <testcase name="monotone_p_values in wrong-model-uncensored" classname="mondrian_cps" />
    <testcase name="monotone_bounds in wrong-model-uncensored" classname="mondrian_cps" />
    <testcase name="product_identity in wrong-model-50" classname="mondrian_cps" />
    <testcase name="product_dominance in wrong-model-50" classname="mondrian_cps" />
    <testcase name="upper_validity in wrong-model-50" classname="mondrian_cps" />
    <testcase name="lower_validity in wrong-model-50" classname="mondrian_cps" />
    <testcase name="uniformity in wrong-model-50" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in wrong-model-50" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in wrong-model-50" classname="mondrian_cps" />
    <testcase name="calibration in wrong-model-50" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in wrong-model-50: violated. Where the curves say that 15% survive, 10.66% ± 0.09 (approximate; exact interval 10% to 12.7%) do." />
    </testcase>
    <testcase name="bin_calibration in wrong-model-50" classname="mondrian_cps">
      <skipped message="mondrian_cps, bin_calibration in wrong-model-50: violated. Where the curves say that 40% survive, 17.6% ± 1.5 (approximate; exact interval 9% to 31%) do, in bin 18." />
    </testcase>
    <testcase name="monotone_curves in wrong-model-50" classname="mondrian_cps" />
    <testcase name="monotone_p_values in wrong-model-50" classname="mondrian_cps" />
    <testcase name="monotone_bounds in wrong-model-50" classname="mondrian_cps" />
    <testcase name="product_identity in omitted-uncensored" classname="mondrian_cps" />
    <testcase name="product_dominance in omitted-uncensored" classname="mondrian_cps" />
    <testcase name="upper_validity in omitted-uncensored" classname="mondrian_cps" />
    <testcase name="lower_validity in omitted-uncensored" classname="mondrian_cps" />
    <testcase name="uniformity in omitted-uncensored" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in omitted-uncensored" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in omitted-uncensored" classname="mondrian_cps" />
    <testcase name="calibration in omitted-uncensored" classname="mondrian_cps" />
    <testcase name="bin_calibration in omitted-uncensored" classname="mondrian_cps" />
    <testcase name="monotone_curves in omitted-uncensored" classname="mondrian_cps" />
    <testcase name="monotone_p_values in omitted-uncensored" classname="mondrian_cps" />
    <testcase name="monotone_bounds in omitted-uncensored" classname="mondrian_cps" />
    <testcase name="product_identity in crossing-50" classname="mondrian_cps" />
    <testcase name="product_dominance in crossing-50" classname="mondrian_cps" />
    <testcase name="upper_validity in crossing-50" classname="mondrian_cps" />
    <testcase name="lower_validity in crossing-50" classname="mondrian_cps" />
    <testcase name="uniformity in crossing-50" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in crossing-50" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in crossing-50" classname="mondrian_cps" />
    <testcase name="calibration in crossing-50" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in crossing-50: violated. Where the curves say that 20% survive, 14.3% ± 0.2 (approximate; exact interval 13% to 18.0%) do." />
    </testcase>
    <testcase name="monotone_curves in crossing-50" classname="mondrian_cps" />
    <testcase name="monotone_p_values in crossing-50" classname="mondrian_cps" />
    <testcase name="monotone_bounds in crossing-50" classname="mondrian_cps" />
    <testcase name="product_identity in cox-50" classname="mondrian_cps" />
    <testcase name="product_dominance in cox-50" classname="mondrian_cps" />
    <testcase name="upper_validity in cox-50" classname="mondrian_cps" />
    <testcase name="lower_validity in cox-50" classname="mondrian_cps" />
    <testcase name="uniformity in cox-50" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in cox-50" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in cox-50" classname="mondrian_cps" />
    <testcase name="monotone_curves in cox-50" classname="mondrian_cps" />
    <testcase name="monotone_p_values in cox-50" classname="mondrian_cps" />
    <testcase name="monotone_bounds in cox-50" classname="mondrian_cps" />
    <testcase name="product_identity in forest-50" classname="mondrian_cps" />
    <testcase name="product_dominance in forest-50" classname="mondrian_cps" />
    <testcase name="upper_validity in forest-50" classname="mondrian_cps" />
    <testcase name="lower_validity in forest-50" classname="mondrian_cps" />
    <testcase name="uniformity in forest-50" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in forest-50" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in forest-50" classname="mondrian_cps" />
    <testcase name="monotone_curves in forest-50" classname="mondrian_cps" />
    <testcase name="monotone_p_values in forest-50" classname="mondrian_cps" />
    <testcase name="monotone_bounds in forest-50" classname="mondrian_cps" />
    <testcase name="upper_validity in overfitted-50" classname="mondrian_cps" />
    <testcase name="lower_validity in overfitted-50" classname="mondrian_cps" />
    <testcase name="product_identity in score-driven" classname="mondrian_cps" />
    <testcase name="product_dominance in score-driven" classname="mondrian_cps" />
    <testcase name="upper_validity in score-driven" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_validity in score-driven: holds. 94.43% ± 0.06 (approximate; exact interval 91% to 94.9%) of p-values are at most 0.95, where 95% may be." />
    </testcase>
    <testcase name="lower_validity in score-driven" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_validity in score-driven: holds. 39.70% ± 0.09 (approximate; exact interval 38.7% to 41.1%) of p-values are at most 0.4, where 40% may be." />
    </testcase>
    <testcase name="uniformity in score-driven" classname="mondrian_cps">
      <skipped message="mondrian_cps, uniformity in score-driven: violated. 29.29% ± 0.07 (approximate; exact interval 28.8% to 30.2%) of p-values are at most 0.3, where 30% should be." />
    </testcase>
    <testcase name="lower_bound_coverage in score-driven" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in score-driven: holds. It covers 90.44% ± 0.04 (approximate; exact interval 88.5% to 90.7%) where it promises 90%." />
    </testcase>
    <testcase name="upper_bound_coverage in score-driven" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_bound_coverage in score-driven: holds. It covers 93.32% ± 0.07 (approximate; exact interval 90.2% to 94%) where it promises 90%." />
    </testcase>
    <testcase name="monotone_curves in score-driven" classname="mondrian_cps" />
    <testcase name="monotone_p_values in score-driven" classname="mondrian_cps" />
    <testcase name="monotone_bounds in score-driven" classname="mondrian_cps" />
    <testcase name="product_identity in seen-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="product_dominance in seen-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="upper_validity in seen-covariate@-0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_validity in seen-covariate@-0.8: holds. 94.24% ± 0.07 (approximate; exact interval 91% to 94.8%) of p-values are at most 0.95, where 95% may be." />
    </testcase>
    <testcase name="lower_validity in seen-covariate@-0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_validity in seen-covariate@-0.8: holds. 0.19% ± 0.01 (approximate; exact interval 0.1% to 2.9%) of p-values are at most 0.01, where 1% may be." />
    </testcase>
    <testcase name="uniformity in seen-covariate@-0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, uniformity in seen-covariate@-0.8: violated. 50.51% ± 0.07 (approximate; exact interval 49.96% to 51.1%) of p-values are at most 0.5, where 50% should be." />
    </testcase>
    <testcase name="lower_bound_coverage in seen-covariate@-0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in seen-covariate@-0.8: holds. It covers 91.08% ± 0.04 (approximate; exact interval 88.7% to 91.4%) where it promises 90%." />
    </testcase>
    <testcase name="upper_bound_coverage in seen-covariate@-0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_bound_coverage in seen-covariate@-0.8: holds. It covers 93.64% ± 0.07 (approximate; exact interval 90.5% to 94%) where it promises 90%." />
    </testcase>
    <testcase name="monotone_curves in seen-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="monotone_p_values in seen-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="monotone_bounds in seen-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="product_identity in seen-covariate@0.8" classname="mondrian_cps" />
    <testcase name="product_dominance in seen-covariate@0.8" classname="mondrian_cps" />
    <testcase name="upper_validity in seen-covariate@0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_validity in seen-covariate@0.8: holds. 94.41% ± 0.06 (approximate; exact interval 91% to 94.8%) of p-values are at most 0.95, where 95% may be." />
    </testcase>
    <testcase name="lower_validity in seen-covariate@0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_validity in seen-covariate@0.8: holds. 44.4% ± 0.1 (approximate; exact interval 43.1% to 46.1%) of p-values are at most 0.45, where 45% may be." />
    </testcase>
    <testcase name="uniformity in seen-covariate@0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, uniformity in seen-covariate@0.8: violated. 29.53% ± 0.05 (approximate; exact interval 29.2% to 30.02%) of p-values are at most 0.3, where 30% should be." />
    </testcase>
    <testcase name="lower_bound_coverage in seen-covariate@0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in seen-covariate@0.8: holds. It covers 90.61% ± 0.04 (approximate; exact interval 88.2% to 90.9%) where it promises 90%." />
    </testcase>
    <testcase name="upper_bound_coverage in seen-covariate@0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_bound_coverage in seen-covariate@0.8: holds. It covers 92.83% ± 0.08 (approximate; exact interval 89.7% to 93%) where it promises 90%." />
    </testcase>
    <testcase name="monotone_curves in seen-covariate@0.8" classname="mondrian_cps" />
    <testcase name="monotone_p_values in seen-covariate@0.8" classname="mondrian_cps" />
    <testcase name="monotone_bounds in seen-covariate@0.8" classname="mondrian_cps" />
    <testcase name="product_identity in missed-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="product_dominance in missed-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="upper_validity in missed-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="lower_validity in missed-covariate@-0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_validity in missed-covariate@-0.8: holds. 0.15% ± 0.01 (approximate; exact interval 0.1% to 2.9%) of p-values are at most 0.01, where 1% may be." />
    </testcase>
    <testcase name="uniformity in missed-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in missed-covariate@-0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in missed-covariate@-0.8: holds. It covers 91.72% ± 0.05 (approximate; exact interval 89.3% to 92.0%) where it promises 90%." />
    </testcase>
    <testcase name="upper_bound_coverage in missed-covariate@-0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_bound_coverage in missed-covariate@-0.8: violated. It covers 58.3% ± 0.2 (approximate; exact interval 55% to 61%) where it promises 65%." />
    </testcase>
    <testcase name="monotone_curves in missed-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="monotone_p_values in missed-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="monotone_bounds in missed-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="product_identity in missed-covariate@0.8" classname="mondrian_cps" />
    <testcase name="product_dominance in missed-covariate@0.8" classname="mondrian_cps" />
    <testcase name="upper_validity in missed-covariate@0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_validity in missed-covariate@0.8: holds. 0.0% (0.0% to 3.4%) of p-values are at most 0.01, where 1% may be." />
    </testcase>
    <testcase name="lower_validity in missed-covariate@0.8" classname="mondrian_cps" />
    <testcase name="uniformity in missed-covariate@0.8" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in missed-covariate@0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in missed-covariate@0.8: violated. It covers 88.1% ± 0.1 (approximate; exact interval 83% to 89.0%) where it promises 90%." />
    </testcase>
    <testcase name="upper_bound_coverage in missed-covariate@0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_bound_coverage in missed-covariate@0.8: holds. It covers 95.55% ± 0.06 (approximate; exact interval 92.4% to 96%) where it promises 90%." />
    </testcase>
    <testcase name="bin_uniformity in missed-covariate@0.8" classname="mondrian_cps" />
    <testcase name="monotone_curves in missed-covariate@0.8" classname="mondrian_cps" />
    <testcase name="monotone_p_values in missed-covariate@0.8" classname="mondrian_cps" />
    <testcase name="monotone_bounds in missed-covariate@0.8" classname="mondrian_cps" />
    <testcase name="product_identity in positivity" classname="mondrian_cps" />
    <testcase name="product_dominance in positivity" classname="mondrian_cps" />
    <testcase name="upper_validity in positivity" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_validity in positivity: holds. 94.33% ± 0.07 (approximate; exact interval 91% to 94.9%) of p-values are at most 0.95, where 95% may be." />
    </testcase>
    <testcase name="lower_validity in positivity" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_validity in positivity: holds. 0.03% ± 0.01 (approximate; exact interval 0.0% to 2.8%) of p-values are at most 0.01, where 1% may be." />
    </testcase>
    <testcase name="uniformity in positivity" classname="mondrian_cps">
      <skipped message="mondrian_cps, uniformity in positivity: violated. 45.47% ± 0.06 (approximate; exact interval 45.1% to 45.9%) of p-values are at most 0.45, where 45% should be." />
    </testcase>
    <testcase name="lower_bound_coverage in positivity" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in positivity: holds. It covers 91.04% ± 0.05 (approximate; exact interval 88.6% to 91.4%) where it promises 90%." />
    </testcase>
    <testcase name="upper_bound_coverage in positivity" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_bound_coverage in positivity: holds. It covers 93.18% ± 0.07 (approximate; exact interval 90.1% to 94%) where it promises 90%." />
    </testcase>
    <testcase name="monotone_curves in positivity" classname="mondrian_cps" />
    <testcase name="monotone_p_values in positivity" classname="mondrian_cps" />
    <testcase name="monotone_bounds in positivity" classname="mondrian_cps" />
    <testcase name="km_plus_one_agreement in positivity" classname="mondrian_cps" />
    <testcase name="lower_validity in clayton@0" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in clayton@0" classname="mondrian_cps" />
    <testcase name="lower_validity in clayton@0.1" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_validity in clayton@0.1: violated. 56.7% ± 0.1 (approximate; exact interval 55.1% to 58%) of p-values are at most 0.55, where 55% may be." />
    </testcase>
    <testcase name="lower_bound_coverage in clayton@0.1" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in clayton@0.1: violated. It covers 58.5% ± 0.1 (approximate; exact interval 56% to 59.9%) where it promises 60%." />
    </testcase>
    <testcase name="lower_validity in clayton@0.2" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_validity in clayton@0.2: violated. 60.9% ± 0.2 (approximate; exact interval 56.8% to 64%) of p-values are at most 0.55, where 55% may be." />
    </testcase>
    <testcase name="lower_bound_coverage in clayton@0.2" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in clayton@0.2: violated. It covers 44.2% ± 0.2 (approximate; exact interval 41% to 47.8%) where it promises 50%." />
    </testcase>
    <testcase name="lower_validity in clayton@0.3" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in clayton@0.3" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in clayton@0.3: violated. It covers 88.5% ± 0.1 (approximate; exact interval 83% to 89.4%) where it promises 90%." />
    </testcase>
    <testcase name="lower_validity in clayton@0.5" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in clayton@0.5" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in clayton@0.5: violated. It covers 84.6% ± 0.1 (approximate; exact interval 79% to 86%) where it promises 90%." />
    </testcase>
    <testcase name="lower_validity in gaussian@0" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in gaussian@0" classname="mondrian_cps" />
    <testcase name="lower_validity in gaussian@0.1" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_validity in gaussian@0.1: violated. 46.5% ± 0.1 (approximate; exact interval 44.8% to 48%) of p-values are at most 0.45, where 45% may be." />
    </testcase>
    <testcase name="lower_bound_coverage in gaussian@0.1" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in gaussian@0.1: violated. It covers 58.55% ± 0.10 (approximate; exact interval 57% to 59.98%) where it promises 60%." />
    </testcase>
    <testcase name="lower_validity in gaussian@0.2" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_validity in gaussian@0.2: violated. 55.0% ± 0.2 (approximate; exact interval 51.3% to 58%) of p-values are at most 0.5, where 50% may be." />
    </testcase>
    <testcase name="lower_bound_coverage in gaussian@0.2" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in gaussian@0.2: violated. It covers 88.34% ± 0.08 (approximate; exact interval 83% to 89.2%) where it promises 90%." />
    </testcase>
    <testcase name="lower_validity in gaussian@0.3" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in gaussian@0.3" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in gaussian@0.3: violated. It covers 86.61% ± 0.10 (approximate; exact interval 81% to 87.6%) where it promises 90%." />
    </testcase>
    <testcase name="lower_validity in gaussian@0.5" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in gaussian@0.5" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in gaussian@0.5: violated. It covers 80.3% ± 0.1 (approximate; exact interval 75% to 82%) where it promises 90%." />
    </testcase>
    <testcase name="upper_validity in gaussian-negative@-0.1" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_validity in gaussian-negative@-0.1: violated. 66.16% ± 0.09 (approximate; exact interval 65.1% to 66.8%) of p-values are at most 0.65, where 65% may be." />
    </testcase>
    <testcase name="upper_bound_coverage in gaussian-negative@-0.1" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_bound_coverage in gaussian-negative@-0.1: violated. It covers 49.39% ± 0.08 (approximate; exact interval 48.8% to 49.96%) where it promises 50%." />
    </testcase>
    <testcase name="upper_validity in gaussian-negative@-0.3" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in gaussian-negative@-0.3" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_bound_coverage in gaussian-negative@-0.3: violated. It covers 52.5% ± 0.2 (approximate; exact interval 49% to 56%) where it promises 60%." />
    </testcase>
    <testcase name="upper_validity in gaussian-negative@-0.5" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in gaussian-negative@-0.5" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_bound_coverage in gaussian-negative@-0.5: violated. It covers 84.0% ± 0.2 (approximate; exact interval 79% to 86%) where it promises 90%." />
    </testcase>
    <testcase name="upper_validity in jump@0.25" classname="mondrian_cps" />
    <testcase name="lower_validity in jump@0.25" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in jump@0.25" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in jump@0.25" classname="mondrian_cps" />
    <testcase name="upper_validity in jump@4" classname="mondrian_cps" />
    <testcase name="lower_validity in jump@4" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in jump@4" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in jump@4" classname="mondrian_cps" />
    <testcase name="upper_validity in small-jump@0.5" classname="mondrian_cps" />
    <testcase name="lower_validity in small-jump@0.5" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in small-jump@0.5" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in small-jump@0.5" classname="mondrian_cps" />
    <testcase name="interval_coverage in small-jump@0.5" classname="mondrian_cps" />
    <testcase name="upper_validity in small-jump@2" classname="mondrian_cps" />
    <testcase name="lower_validity in small-jump@2" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in small-jump@2" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in small-jump@2" classname="mondrian_cps" />
    <testcase name="interval_coverage in small-jump@2" classname="mondrian_cps" />
    <testcase name="upper_validity in inspections@fixed" classname="mondrian_cps" />
    <testcase name="lower_validity in inspections@fixed" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in inspections@fixed" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in inspections@fixed" classname="mondrian_cps" />
    <testcase name="interval_coverage in inspections@fixed" classname="mondrian_cps" />
    <testcase name="upper_validity in inspections@random" classname="mondrian_cps" />
    <testcase name="lower_validity in inspections@random" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in inspections@random" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in inspections@random" classname="mondrian_cps" />
    <testcase name="interval_coverage in inspections@random" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in inspections-80" classname="mondrian_cps" />
    <testcase name="upper_validity in late-entry" classname="mondrian_cps" />
    <testcase name="lower_validity in late-entry" classname="mondrian_cps" />
    <testcase name="uniformity in late-entry" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in late-entry" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in late-entry" classname="mondrian_cps" />
    <testcase name="survivor_lower_bound_coverage in late-entry" classname="mondrian_cps" />
    <testcase name="survivor_upper_bound_coverage in late-entry" classname="mondrian_cps" />
    <testcase name="survivor_lower_validity in late-entry" classname="mondrian_cps" />
    <testcase name="survivor_upper_validity in late-entry" classname="mondrian_cps" />
    <testcase name="survivor_uniformity in late-entry" classname="mondrian_cps" />
    <testcase name="km_plus_one_agreement in late-entry" classname="mondrian_cps" />
    <testcase name="exact_validity in late-entry" classname="mondrian_cps" />
    <testcase name="exact_uniformity in late-entry" classname="mondrian_cps" />
    <testcase name="exact_survivor_validity in late-entry" classname="mondrian_cps" />
    <testcase name="upper_validity in competing" classname="mondrian_cps" />
    <testcase name="lower_validity in competing" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in competing" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in competing" classname="mondrian_cps" />
    <testcase name="survivor_lower_bound_coverage in competing" classname="mondrian_cps" />
    <testcase name="survivor_upper_bound_coverage in competing" classname="mondrian_cps" />
    <testcase name="km_plus_one_agreement in competing" classname="mondrian_cps" />
    <testcase name="exact_validity in competing" classname="mondrian_cps" />
    <testcase name="upper_validity in late-competing-ties" classname="mondrian_cps" />
    <testcase name="lower_validity in late-competing-ties" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in late-competing-ties" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in late-competing-ties" classname="mondrian_cps" />
    <testcase name="interval_coverage in late-competing-ties" classname="mondrian_cps" />
    <testcase name="survivor_lower_bound_coverage in late-competing-ties" classname="mondrian_cps" />
    <testcase name="survivor_upper_bound_coverage in late-competing-ties" classname="mondrian_cps" />
    <testcase name="survivor_lower_validity in late-competing-ties" classname="mondrian_cps" />
    <testcase name="survivor_upper_validity in late-competing-ties" classname="mondrian_cps" />
    <testcase name="km_plus_one_agreement in late-competing-ties" classname="mondrian_cps" />
    <testcase name="exact_validity in late-competing-ties" classname="mondrian_cps" />
    <testcase name="exact_survivor_validity in late-competing-ties" classname="mondrian_cps" />
    <testcase name="survivor_lower_bound_coverage in entry-dependent@-0.6" classname="mondrian_cps" />
    <testcase name="survivor_upper_bound_coverage in entry-dependent@-0.6" classname="mondrian_cps">
      <skipped message="mondrian_cps, survivor_upper_bound_coverage in entry-dependent@-0.6: holds. It covers 91.92% ± 0.09 (approximate; exact interval 88.9% to 92.5%) where it promises 90%." />
    </testcase>
    <testcase name="survivor_lower_bound_coverage in entry-dependent@0" classname="mondrian_cps" />
    <testcase name="survivor_upper_bound_coverage in entry-dependent@0" classname="mondrian_cps" />
    <testcase name="survivor_lower_bound_coverage in entry-dependent@0.6" classname="mondrian_cps">
      <skipped message="mondrian_cps, survivor_lower_bound_coverage in entry-dependent@0.6: holds. It covers 96.17% ± 0.03 (approximate; exact interval 93.0% to 96%) where it promises 90%." />
    </testcase>
    <testcase name="survivor_upper_bound_coverage in entry-dependent@0.6" classname="mondrian_cps" />
    <testcase name="calibration in size-true-model@10" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in size-true-model@10: violated. Where the curves say that 30% survive, 14.6% ± 1.1 (approximate; exact interval 8% to 23%) do." />
    </testcase>
    <testcase name="calibration in size-true-model@100" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in size-true-model@100: violated. Where the curves say that 25% survive, 17.2% ± 0.5 (approximate; exact interval 14% to 22.1%) do." />
    </testcase>
    <testcase name="calibration in size-true-model@1000" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in size-true-model@1000: violated. Where the curves say that 25% survive, 20.7% ± 0.1 (approximate; exact interval 20% to 22.9%) do." />
    </testcase>
    <testcase name="calibration in size-true-model@10000" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in size-true-model@10000: violated. Where the curves say that 15% survive, 12.12% ± 0.03 (approximate; exact interval 12% to 12.9%) do." />
    </testcase>
    <testcase name="calibration in size-wrong-model@10" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in size-wrong-model@10: violated. Where the curves say that 30% survive, 13.6% ± 1.1 (approximate; exact interval 7% to 22%) do." />
    </testcase>
    <testcase name="calibration in size-wrong-model@100" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in size-wrong-model@100: violated. Where the curves say that 20% survive, 12.7% ± 0.4 (approximate; exact interval 10% to 17.7%) do." />
    </testcase>
    <testcase name="calibration in size-wrong-model@1000" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in size-wrong-model@1000: violated. Where the curves say that 15% survive, 10.80% ± 0.09 (approximate; exact interval 10% to 12.8%) do." />
    </testcase>
    <testcase name="calibration in size-wrong-model@10000" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in size-wrong-model@10000: violated. Where the curves say that 15% survive, 12.13% ± 0.04 (approximate; exact interval 12% to 12.9%) do." />
    </testcase>
  </testsuite>
  <testsuite name="csd_ipot" tests="77" failures="0" errors="0" skipped="39">
    <testcase name="lower_bound_coverage in ladder-none" classname="csd_ipot">
      <skipped message="csd_ipot, lower_bound_coverage in ladder-none: holds. It covers 98.58% ± 0.01 (approximate; exact interval 95% to 98.6%) where it promises 99%." />
    </testcase>
    <testcase name="lower_bound_coverage in ladder-independent" classname="csd_ipot">
      <skipped message="csd_ipot, lower_bound_coverage in ladder-independent: violated. It covers 87.80% ± 0.07 (approximate; exact interval 82% to 88.6%) where it promises 90%." />
    </testcase>
    <testcase name="lower_bound_coverage in ladder-one-end" classname="csd_ipot">
      <skipped message="csd_ipot, lower_bound_coverage in ladder-one-end: violated. It covers 89.02% ± 0.07 (approximate; exact interval 83% to 89.8%) where it promises 90%." />
    </testcase>
    <testcase name="lower_bound_coverage in ladder-staggered" classname="csd_ipot">
      <skipped message="csd_ipot, lower_bound_coverage in ladder-staggered: violated. It covers 89.01% ± 0.07 (approximate; exact interval 83% to 89.8%) where it promises 90%." />
    </testcase>
    <testcase name="lower_bound_coverage in ladder-type-ii" classname="csd_ipot">
      <skipped message="csd_ipot, lower_bound_coverage in ladder-type-ii: violated. It covers 89.08% ± 0.06 (approximate; exact interval 83% to 89.8%) where it promises 90%." />
    </testcase>
    <testcase name="lower_bound_coverage in ladder-covariate" classname="csd_ipot">
      <skipped message="csd_ipot, lower_bound_coverage in ladder-covariate: violated. It covers 88.30% ± 0.07 (approximate; exact interval 83% to 89.1%) where it promises 90%." />
    </testcase>
    <testcase name="lower_bound_coverage in ladder-risk" classname="csd_ipot">
      <skipped message="csd_ipot, lower_bound_coverage in ladder-risk: violated. It covers 88.88% ± 0.07 (approximate; exact interval 83% to 89.7%) where it promises 90%." />
    </testcase>
    <testcase name="lower_bound_coverage in ladder-positivity" classname="csd_ipot">
      <skipped message="csd_ipot, lower_bound_coverage in ladder-positivity: violated. It covers 86.95% ± 0.07 (approximate; exact interval 81% to 87.8%) where it promises 90%." />
    </testcase>
    <testcase name="lower_bound_coverage in ladder-clayton" classname="csd_ipot">
      <skipped message="csd_ipot, lower_bound_coverage in ladder-clayton: violated. It covers 83.21% ± 0.10 (approximate; exact interval 78% to 84%) where it promises 90%." />
    </testcase>
    <testcase name="lower_bound_coverage in ladder-gaussian" classname="csd_ipot">
      <skipped message="csd_ipot, lower_bound_coverage in ladder-gaussian: violated. It covers 79.77% ± 0.09 (approximate; exact interval 75% to 81%) where it promises 90%." />
    </testcase>
    <testcase name="lower_bound_coverage in ladder-jump-up" classname="csd_ipot">
      <skipped message="csd_ipot, lower_bound_coverage in ladder-jump-up: violated. It covers 79.3% ± 0.1 (approximate; exact interval 74% to 81%) where it promises 90%." />
    </testcase>
    <testcase name="lower_bound_coverage in ladder-jump-down" classname="csd_ipot">
      <skipped message="csd_ipot, lower_bound_coverage in ladder-jump-down: holds. It covers 89.21% ± 0.02 (approximate; exact interval 88.4% to 89.4%) where it promises 90%." />
    </testcase>
    <testcase name="lower_bound_coverage in ladder-inspections" classname="csd_ipot">
      <skipped message="csd_ipot, lower_bound_coverage in ladder-inspections: violated. It covers 78.61% ± 0.08 (approximate; exact interval 74% to 80%) where it promises 90%." />
    </testcase>
    <testcase name="lower_bound_coverage in ladder-random-inspections" classname="csd_ipot">
      <skipped message="csd_ipot, lower_bound_coverage in ladder-random-inspections: violated. It covers 76.48% ± 0.08 (approximate; exact interval 72% to 78%) where it promises 90%." />
    </testcase>
    <testcase name="lower_bound_coverage in uncensored" classname="csd_ipot">
      <skipped message="csd_ipot, lower_bound_coverage in uncensored: holds. It covers 89.95% ± 0.05 (approximate; exact interval 86% to 90.4%) where it promises 90%." />
    </testcase>
    <testcase name="calibration in uncensored" classname="csd_ipot" />
    <testcase name="bin_calibration in uncensored" classname="csd_ipot" />
    <testcase name="subgroup_calibration in uncensored" classname="csd_ipot" />
    <testcase name="monotone_curves in uncensored" classname="csd_ipot" />
    <testcase name="monotone_bounds in uncensored" classname="csd_ipot" />
    <testcase name="keeps_harrell_c in uncensored" classname="csd_ipot">
      <skipped message="csd_ipot, keeps_harrell_c in uncensored: holds." />
    </testcase>
    <testcase name="keeps_antolini_c in uncensored" classname="csd_ipot" />
    <testcase name="lower_bound_coverage in independent-15" classname="csd_ipot">
      <skipped message="csd_ipot, lower_bound_coverage in independent-15: holds. It covers 89.95% ± 0.03 (approximate; exact interval 86% to 90.4%) where it promises 90%." />
    </testcase>
    <testcase name="calibration in independent-15" classname="csd_ipot" />
    <testcase name="subgroup_calibration in independent-15" classname="csd_ipot" />
    <testcase name="slab_calibration in independent-15" classname="csd_ipot" />
    <testcase name="monotone_curves in independent-15" classname="csd_ipot" />
    <testcase name="monotone_bounds in independent-15" classname="csd_ipot" />
    <testcase name="lower_bound_coverage in independent-50" classname="csd_ipot">
      <skipped message="csd_ipot, lower_bound_coverage in independent-50: holds. It covers 89.92% ± 0.04 (approximate; exact interval 86% to 90.4%) where it promises 90%." />
    </testcase>
    <testcase name="calibration in independent-50" classname="csd_ipot" />
    <testcase name="subgroup_calibration in independent-50" classname="csd_ipot" />
    <testcase name="monotone_curves in independent-50" classname="csd_ipot" />
    <testcase name="monotone_bounds in independent-50" classname="csd_ipot" />
    <testcase name="lower_bound_coverage in independent-90" classname="csd_ipot">
      <skipped message="csd_ipot, lower_bound_coverage in independent-90: holds. It covers 89.99% ± 0.03 (approximate; exact interval 86% to 90.4%) where it promises 90%." />
    </testcase>
    <testcase name="calibration in independent-90" classname="csd_ipot" />
    <testcase name="monotone_curves in independent-90" classname="csd_ipot" />
    <testcase name="monotone_bounds in independent-90" classname="csd_ipot" />
    <testcase name="lower_bound_coverage in wrong-model-uncensored" classname="csd_ipot">
      <skipped message="csd_ipot, lower_bound_coverage in wrong-model-uncensored: holds. It covers 98.57% ± 0.01 (approximate; exact interval 95% to 98.6%) where it promises 99%." />
    </testcase>
    <testcase name="calibration in wrong-model-uncensored" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in wrong-model-uncensored: holds. Where the curves say that 1% survive, 0.57% ± 0.02 (approximate; exact interval 0.4% to 5%) do." />
    </testcase>
    <testcase name="monotone_curves in wrong-model-uncensored" classname="csd_ipot" />
    <testcase name="monotone_bounds in wrong-model-uncensored" classname="csd_ipot" />
    <testcase name="lower_bound_coverage in wrong-model-50" classname="csd_ipot">
      <skipped message="csd_ipot, lower_bound_coverage in wrong-model-50: violated. It covers 87.93% ± 0.07 (approximate; exact interval 82% to 88.7%) where it promises 90%." />
    </testcase>
    <testcase name="calibration in wrong-model-50" classname="csd_ipot" />
    <testcase name="bin_calibration in wrong-model-50" classname="csd_ipot">
      <skipped message="csd_ipot, bin_calibration in wrong-model-50: violated. Where the curves say that 40% survive, 27.2% ± 0.6 (approximate; exact interval 22% to 34%) do, in bin 2." />
    </testcase>
    <testcase name="subgroup_calibration in wrong-model-50" classname="csd_ipot">
      <skipped message="csd_ipot, subgroup_calibration in wrong-model-50: violated. Where the curves say that 40% survive, 28.2% ± 0.3 (approximate; exact interval 26% to 34%) do, in high risk." />
    </testcase>
    <testcase name="monotone_curves in wrong-model-50" classname="csd_ipot" />
    <testcase name="monotone_bounds in wrong-model-50" classname="csd_ipot" />
    <testcase name="lower_bound_coverage in omitted-uncensored" classname="csd_ipot">
      <skipped message="csd_ipot, lower_bound_coverage in omitted-uncensored: holds. It covers 98.12% ± 0.01 (approximate; exact interval 96.0% to 98.2%) where it promises 99%." />
    </testcase>
    <testcase name="calibration in omitted-uncensored" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in omitted-uncensored: holds. Where the curves say that 1% survive, 1.43% ± 0.03 (approximate; exact interval 1.2% to 5%) do." />
    </testcase>
    <testcase name="bin_calibration in omitted-uncensored" classname="csd_ipot">
      <skipped message="csd_ipot, bin_calibration in omitted-uncensored: holds. Where the curves say that 80% survive, 79.3% ± 0.2 (approximate; exact interval 77.5% to 81.1%) do, in bin 6." />
    </testcase>
    <testcase name="subgroup_calibration in omitted-uncensored" classname="csd_ipot" />
    <testcase name="slab_calibration in omitted-uncensored" classname="csd_ipot" />
    <testcase name="monotone_curves in omitted-uncensored" classname="csd_ipot" />
    <testcase name="monotone_bounds in omitted-uncensored" classname="csd_ipot" />
    <testcase name="lower_bound_coverage in crossing-50" classname="csd_ipot">
      <skipped message="csd_ipot, lower_bound_coverage in crossing-50: violated. It covers 88.14% ± 0.08 (approximate; exact interval 83% to 89.0%) where it promises 90%." />
    </testcase>
    <testcase name="calibration in crossing-50" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in crossing-50: violated. Where the curves say that 40% survive, 27.1% ± 0.1 (approximate; exact interval 25% to 32%) do." />
    </testcase>
    <testcase name="monotone_curves in crossing-50" classname="csd_ipot" />
    <testcase name="monotone_bounds in crossing-50" classname="csd_ipot" />
    <testcase name="keeps_harrell_c in crossing-50" classname="csd_ipot" />
    <testcase name="keeps_antolini_c in crossing-50" classname="csd_ipot" />
    <testcase name="lower_bound_coverage in cox-50" classname="csd_ipot">
      <skipped message="csd_ipot, lower_bound_coverage in cox-50: holds. It covers 89.79% ± 0.05 (approximate; exact interval 86% to 90.3%) where it promises 90%." />
    </testcase>
    <testcase name="monotone_curves in cox-50" classname="csd_ipot" />
    <testcase name="monotone_bounds in cox-50" classname="csd_ipot" />
    <testcase name="keeps_antolini_c in cox-50" classname="csd_ipot" />
    <testcase name="lower_bound_coverage in clayton@0" classname="csd_ipot">
      <skipped message="csd_ipot, lower_bound_coverage in clayton@0: holds. It covers 89.94% ± 0.04 (approximate; exact interval 86% to 90.4%) where it promises 90%." />
    </testcase>
    <testcase name="lower_bound_coverage in clayton@0.1" classname="csd_ipot">
      <skipped message="csd_ipot, lower_bound_coverage in clayton@0.1: holds. It covers 89.58% ± 0.03 (approximate; exact interval 88.3% to 89.8%) where it promises 90%." />
    </testcase>
    <testcase name="lower_bound_coverage in clayton@0.2" classname="csd_ipot">
      <skipped message="csd_ipot, lower_bound_coverage in clayton@0.2: violated. It covers 89.14% ± 0.03 (approximate; exact interval 87.2% to 89.4%) where it promises 90%." />
    </testcase>
    <testcase name="lower_bound_coverage in clayton@0.3" classname="csd_ipot">
      <skipped message="csd_ipot, lower_bound_coverage in clayton@0.3: violated. It covers 88.64% ± 0.05 (approximate; exact interval 84% to 89.3%) where it promises 90%." />
    </testcase>
    <testcase name="lower_bound_coverage in clayton@0.5" classname="csd_ipot">
      <skipped message="csd_ipot, lower_bound_coverage in clayton@0.5: violated. It covers 87.15% ± 0.07 (approximate; exact interval 82% to 88.0%) where it promises 90%." />
    </testcase>
    <testcase name="calibration in size-true-model@10" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in size-true-model@10: violated. Where the curves say that 95% survive, 90.6% ± 0.3 (approximate; exact interval 86% to 92.9%) do." />
    </testcase>
    <testcase name="calibration in size-true-model@100" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in size-true-model@100: holds. Where the curves say that 95% survive, 94.79% ± 0.09 (approximate; exact interval 91% to 95.5%) do." />
    </testcase>
    <testcase name="calibration in size-true-model@1000" classname="csd_ipot" />
    <testcase name="calibration in size-true-model@10000" classname="csd_ipot" />
    <testcase name="calibration in size-wrong-model@10" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in size-wrong-model@10: violated. Where the curves say that 45% survive, 35.1% ± 0.8 (approximate; exact interval 30% to 41%) do." />
    </testcase>
    <testcase name="calibration in size-wrong-model@100" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in size-wrong-model@100: violated. Where the curves say that 40% survive, 28.9% ± 0.2 (approximate; exact interval 27% to 34%) do." />
    </testcase>
    <testcase name="calibration in size-wrong-model@1000" classname="csd_ipot" />
    <testcase name="calibration in size-wrong-model@10000" classname="csd_ipot" />
  </testsuite>
  <testsuite name="guarded_default" tests="17" failures="0" errors="0" skipped="2">
    <testcase name="lower_bound_coverage in ladder-none" classname="guarded_default" />
    <testcase name="lower_bound_coverage in ladder-independent" classname="guarded_default" />
    <testcase name="lower_bound_coverage in ladder-one-end" classname="guarded_default" />
    <testcase name="lower_bound_coverage in ladder-staggered" classname="guarded_default" />
    <testcase name="lower_bound_coverage in ladder-type-ii" classname="guarded_default" />
    <testcase name="lower_bound_coverage in ladder-covariate" classname="guarded_default" />
    <testcase name="lower_bound_coverage in ladder-risk" classname="guarded_default" />
    <testcase name="lower_bound_coverage in ladder-positivity" classname="guarded_default" />
    <testcase name="lower_bound_coverage in ladder-clayton" classname="guarded_default">
      <skipped message="guarded_default, lower_bound_coverage in ladder-clayton: violated. It covers 83.1% ± 0.1 (approximate; exact interval 78% to 84%) where it promises 90%." />
    </testcase>
    <testcase name="lower_bound_coverage in ladder-gaussian" classname="guarded_default">
      <skipped message="guarded_default, lower_bound_coverage in ladder-gaussian: violated. It covers 79.7% ± 0.1 (approximate; exact interval 75% to 81%) where it promises 90%." />
    </testcase>
    <testcase name="lower_bound_coverage in ladder-jump-up" classname="guarded_default" />
    <testcase name="lower_bound_coverage in ladder-jump-down" classname="guarded_default" />
    <testcase name="lower_bound_coverage in ladder-inspections" classname="guarded_default" />
    <testcase name="lower_bound_coverage in ladder-random-inspections" classname="guarded_default" />
    <testcase name="lower_bound_coverage in wrong-model-50" classname="guarded_default" />
    <testcase name="upper_bound_coverage in wrong-model-50" classname="guarded_default" />
    <testcase name="monotone_bounds in wrong-model-50" classname="guarded_default" />
  </testsuite>
  <testsuite name="naive_cqr" tests="14" failures="0" errors="0" skipped="2">
    <testcase name="lower_bound_coverage in ladder-none" classname="naive_cqr" />
    <testcase name="lower_bound_coverage in ladder-independent" classname="naive_cqr" />
    <testcase name="lower_bound_coverage in ladder-one-end" classname="naive_cqr" />
    <testcase name="lower_bound_coverage in ladder-staggered" classname="naive_cqr" />
    <testcase name="lower_bound_coverage in ladder-type-ii" classname="naive_cqr" />
    <testcase name="lower_bound_coverage in ladder-covariate" classname="naive_cqr" />
    <testcase name="lower_bound_coverage in ladder-risk" classname="naive_cqr" />
    <testcase name="lower_bound_coverage in ladder-positivity" classname="naive_cqr" />
    <testcase name="lower_bound_coverage in ladder-clayton" classname="naive_cqr" />
    <testcase name="lower_bound_coverage in ladder-gaussian" classname="naive_cqr" />
    <testcase name="lower_bound_coverage in ladder-jump-up" classname="naive_cqr" />
    <testcase name="lower_bound_coverage in ladder-jump-down" classname="naive_cqr" />
    <testcase name="lower_bound_coverage in ladder-inspections" classname="naive_cqr">
      <skipped message="naive_cqr, lower_bound_coverage in ladder-inspections: holds. It covers 98.92% ± 0.02 (approximate; exact interval 96% to 99%) where it promises 90%." />
    </testcase>
    <testcase name="lower_bound_coverage in ladder-random-inspections" classname="naive_cqr">
      <skipped message="naive_cqr, lower_bound_coverage in ladder-random-inspections: holds. It covers 98.89% ± 0.02 (approximate; exact interval 96% to 99%) where it promises 90%." />
    </testcase>
  </testsuite>
  <testsuite name="csd" tests="27" failures="0" errors="0" skipped="16">
    <testcase name="calibration in uncensored" classname="csd">
      <skipped message="csd, calibration in uncensored: holds. Where the curves say that 1% survive, 0.0% (0.0% to 4%) do." />
    </testcase>
    <testcase name="bin_calibration in uncensored" classname="csd">
      <skipped message="csd, bin_calibration in uncensored: holds. Where the curves say that 1% survive, 0.0% (0.0% to 1.2%) do, in bin 0." />
    </testcase>
    <testcase name="subgroup_calibration in uncensored" classname="csd">
      <skipped message="csd, subgroup_calibration in uncensored: holds. Where the curves say that 1% survive, 0.0% (0.0% to 3.1%) do, in low risk." />
    </testcase>
    <testcase name="monotone_curves in uncensored" classname="csd" />
    <testcase name="monotone_bounds in uncensored" classname="csd">
      <skipped message="csd, monotone_bounds in uncensored: violated. Replicate 0: For test row 11, the upper bound falls from 0.137414 at confidence 0.52 to 0.13561 at 0.54." />
    </testcase>
    <testcase name="keeps_harrell_c in uncensored" classname="csd" />
    <testcase name="keeps_antolini_c in uncensored" classname="csd">
      <skipped message="csd, keeps_antolini_c in uncensored: holds." />
    </testcase>
    <testcase name="calibration in independent-50" classname="csd">
      <skipped message="csd, calibration in independent-50: violated. Where the curves say that 10% survive, 3.08% ± 0.05 (approximate; exact interval 3% to 8.2%) do." />
    </testcase>
    <testcase name="subgroup_calibration in independent-50" classname="csd">
      <skipped message="csd, subgroup_calibration in independent-50: violated. Where the curves say that 65% survive, 77.5% ± 0.3 (approximate; exact interval 72% to 80%) do, in high risk." />
    </testcase>
    <testcase name="monotone_curves in independent-50" classname="csd" />
    <testcase name="monotone_bounds in independent-50" classname="csd">
      <skipped message="csd, monotone_bounds in independent-50: violated. Replicate 0: For test row 0, the lower bound rises from 0.0238728 at confidence 0.98 to 0.026962 at 0.99." />
    </testcase>
    <testcase name="calibration in wrong-model-50" classname="csd">
      <skipped message="csd, calibration in wrong-model-50: violated. Where the curves say that 15% survive, 8.15% ± 0.08 (approximate; exact interval 8% to 13.0%) do." />
    </testcase>
    <testcase name="bin_calibration in wrong-model-50" classname="csd">
      <skipped message="csd, bin_calibration in wrong-model-50: violated. Where the curves say that 40% survive, 96.0% ± 0.3 (approximate; exact interval 88% to 98%) do, in bin 0." />
    </testcase>
    <testcase name="subgroup_calibration in wrong-model-50" classname="csd">
      <skipped message="csd, subgroup_calibration in wrong-model-50: violated. Where the curves say that 60% survive, 91.0% ± 0.2 (approximate; exact interval 84% to 93%) do, in high risk." />
    </testcase>
    <testcase name="monotone_curves in wrong-model-50" classname="csd" />
    <testcase name="monotone_bounds in wrong-model-50" classname="csd">
      <skipped message="csd, monotone_bounds in wrong-model-50: violated. Replicate 80: For test row 13, the lower bound rises from 0.00801713 at confidence 0.68 to 0.00814087 at 0.7." />
    </testcase>
    <testcase name="calibration in omitted-uncensored" classname="csd">
      <skipped message="csd, calibration in omitted-uncensored: holds. Where the curves say that 1% survive, 0.0% (0.0% to 4%) do." />
    </testcase>
    <testcase name="bin_calibration in omitted-uncensored" classname="csd">
      <skipped message="csd, bin_calibration in omitted-uncensored: violated. Where the curves say that 55% survive, 89.2% ± 0.5 (approximate; exact interval 82% to 93%) do, in bin 0." />
    </testcase>
    <testcase name="subgroup_calibration in omitted-uncensored" classname="csd" />
    <testcase name="slab_calibration in omitted-uncensored" classname="csd" />
    <testcase name="monotone_curves in omitted-uncensored" classname="csd" />
    <testcase name="monotone_bounds in omitted-uncensored" classname="csd">
      <skipped message="csd, monotone_bounds in omitted-uncensored: violated. Replicate 0: For test row 2, the lower bound rises from 0 at confidence 0.98 to 0.0136807 at 0.99." />
    </testcase>
    <testcase name="calibration in crossing-50" classname="csd">
      <skipped message="csd, calibration in crossing-50: violated. Where the curves say that 15% survive, 6.42% ± 0.09 (approximate; exact interval 6% to 12.6%) do." />
    </testcase>
    <testcase name="monotone_curves in crossing-50" classname="csd" />
    <testcase name="monotone_bounds in crossing-50" classname="csd" />
    <testcase name="keeps_harrell_c in crossing-50" classname="csd" />
    <testcase name="keeps_antolini_c in crossing-50" classname="csd" />
  </testsuite>
  <testsuite name="csd_99_levels" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="calibration in uncensored" classname="csd_99_levels" />
  </testsuite>
  <testsuite name="kaplan_meier" tests="54" failures="0" errors="0" skipped="0">
    <testcase name="km_agreement in uncensored" classname="kaplan_meier" />
    <testcase name="km_agreement in independent-15" classname="kaplan_meier" />
    <testcase name="km_agreement in independent-50" classname="kaplan_meier" />
    <testcase name="km_interval_agreement in independent-50" classname="kaplan_meier" />
    <testcase name="km_agreement in independent-90" classname="kaplan_meier" />
    <testcase name="km_agreement in small-uncensored" classname="kaplan_meier" />
    <testcase name="km_agreement in small-50" classname="kaplan_meier" />
    <testcase name="km_interval_agreement in small-50" classname="kaplan_meier" />
    <testcase name="km_agreement in administrative-50" classname="kaplan_meier" />
    <testcase name="km_agreement in staggered-50" classname="kaplan_meier" />
    <testcase name="km_agreement in type-ii-50" classname="kaplan_meier" />
    <testcase name="km_agreement in discrete" classname="kaplan_meier" />
    <testcase name="km_interval_agreement in discrete" classname="kaplan_meier" />
    <testcase name="km_agreement in cure-50" classname="kaplan_meier" />
    <testcase name="km_agreement in cohort" classname="kaplan_meier" />
    <testcase name="km_agreement in sharp-score" classname="kaplan_meier" />
    <testcase name="km_agreement in wrong-model-uncensored" classname="kaplan_meier" />
    <testcase name="km_agreement in wrong-model-50" classname="kaplan_meier" />
    <testcase name="km_agreement in omitted-uncensored" classname="kaplan_meier" />
    <testcase name="km_agreement in crossing-50" classname="kaplan_meier" />
    <testcase name="km_agreement in cox-50" classname="kaplan_meier" />
    <testcase name="km_agreement in forest-50" classname="kaplan_meier" />
    <testcase name="km_agreement in overfitted-50" classname="kaplan_meier" />
    <testcase name="km_agreement in score-driven" classname="kaplan_meier" />
    <testcase name="km_agreement in seen-covariate@-0.8" classname="kaplan_meier" />
    <testcase name="km_agreement in seen-covariate@0.8" classname="kaplan_meier" />
    <testcase name="km_agreement in missed-covariate@-0.8" classname="kaplan_meier" />
    <testcase name="km_agreement in missed-covariate@0.8" classname="kaplan_meier" />
    <testcase name="km_agreement in positivity" classname="kaplan_meier" />
    <testcase name="km_agreement in clayton@0" classname="kaplan_meier" />
    <testcase name="km_agreement in clayton@0.1" classname="kaplan_meier" />
    <testcase name="km_agreement in clayton@0.2" classname="kaplan_meier" />
    <testcase name="km_agreement in clayton@0.3" classname="kaplan_meier" />
    <testcase name="km_agreement in clayton@0.5" classname="kaplan_meier" />
    <testcase name="km_agreement in gaussian@0" classname="kaplan_meier" />
    <testcase name="km_agreement in gaussian@0.1" classname="kaplan_meier" />
    <testcase name="km_agreement in gaussian@0.2" classname="kaplan_meier" />
    <testcase name="km_agreement in gaussian@0.3" classname="kaplan_meier" />
    <testcase name="km_agreement in gaussian@0.5" classname="kaplan_meier" />
    <testcase name="km_agreement in gaussian-negative@-0.1" classname="kaplan_meier" />
    <testcase name="km_agreement in gaussian-negative@-0.3" classname="kaplan_meier" />
    <testcase name="km_agreement in gaussian-negative@-0.5" classname="kaplan_meier" />
    <testcase name="km_agreement in late-entry" classname="kaplan_meier" />
    <testcase name="km_interval_agreement in late-entry" classname="kaplan_meier" />
    <testcase name="km_agreement in competing" classname="kaplan_meier" />
    <testcase name="km_interval_agreement in competing" classname="kaplan_meier" />
    <testcase name="km_agreement in size-true-model@10" classname="kaplan_meier" />
    <testcase name="km_agreement in size-true-model@100" classname="kaplan_meier" />
    <testcase name="km_agreement in size-true-model@1000" classname="kaplan_meier" />
    <testcase name="km_agreement in size-true-model@10000" classname="kaplan_meier" />
    <testcase name="km_agreement in size-wrong-model@10" classname="kaplan_meier" />
    <testcase name="km_agreement in size-wrong-model@100" classname="kaplan_meier" />
    <testcase name="km_agreement in size-wrong-model@1000" classname="kaplan_meier" />
    <testcase name="km_agreement in size-wrong-model@10000" classname="kaplan_meier" />
  </testsuite>
  <testsuite name="rank_off_by_one" tests="3" failures="0" errors="0" skipped="0">
    <testcase name="upper_validity in uncensored" classname="rank_off_by_one" />
    <testcase name="lower_validity in uncensored" classname="rank_off_by_one" />
    <testcase name="exact_p_values in uncensored" classname="rank_off_by_one" />
  </testsuite>
  <testsuite name="one_curve_for_all" tests="4" failures="0" errors="0" skipped="0">
    <testcase name="bin_uniformity in uncensored" classname="one_curve_for_all" />
    <testcase name="bin_calibration in uncensored" classname="one_curve_for_all" />
    <testcase name="subgroup_calibration in uncensored" classname="one_curve_for_all" />
    <testcase name="slab_calibration in uncensored" classname="one_curve_for_all" />
  </testsuite>
  <testsuite name="misaligned_rows" tests="2" failures="0" errors="0" skipped="0">
    <testcase name="keeps_harrell_c in uncensored" classname="misaligned_rows" />
    <testcase name="keeps_antolini_c in uncensored" classname="misaligned_rows" />
  </testsuite>
  <testsuite name="shifted_by_age" tests="3" failures="0" errors="0" skipped="0">
    <testcase name="survivor_lower_bound_coverage in uncensored" classname="shifted_by_age" />
    <testcase name="survivor_lower_validity in uncensored" classname="shifted_by_age" />
    <testcase name="survivor_uniformity in uncensored" classname="shifted_by_age" />
  </testsuite>
  <testsuite name="self_consistent_ipot" tests="12" failures="0" errors="0" skipped="3">
    <testcase name="calibration in independent-15" classname="self_consistent_ipot" />
    <testcase name="subgroup_calibration in independent-15" classname="self_consistent_ipot" />
    <testcase name="monotone_curves in independent-15" classname="self_consistent_ipot" />
    <testcase name="monotone_bounds in independent-15" classname="self_consistent_ipot" />
    <testcase name="calibration in wrong-model-50" classname="self_consistent_ipot">
      <skipped message="self_consistent_ipot, calibration in wrong-model-50: holds. Where the curves say that 80% survive, 79.85% ± 0.06 (approximate; exact interval 76% to 80.7%) do." />
    </testcase>
    <testcase name="subgroup_calibration in wrong-model-50" classname="self_consistent_ipot">
      <skipped message="self_consistent_ipot, subgroup_calibration in wrong-model-50: holds. Where the curves say that 20% survive, 19.5% ± 0.2 (approximate; exact interval 18.0% to 22.7%) do, in high risk." />
    </testcase>
    <testcase name="monotone_curves in wrong-model-50" classname="self_consistent_ipot" />
    <testcase name="monotone_bounds in wrong-model-50" classname="self_consistent_ipot" />
    <testcase name="calibration in omitted-uncensored" classname="self_consistent_ipot" />
    <testcase name="subgroup_calibration in omitted-uncensored" classname="self_consistent_ipot">
      <skipped message="self_consistent_ipot, subgroup_calibration in omitted-uncensored: holds. Where the curves say that 40% survive, 39.3% ± 0.2 (approximate; exact interval 37.4% to 41.9%) do, in low x1." />
    </testcase>
    <testcase name="monotone_curves in omitted-uncensored" classname="self_consistent_ipot" />
    <testcase name="monotone_bounds in omitted-uncensored" classname="self_consistent_ipot" />
  </testsuite>
  <testsuite name="mondrian_events_only" tests="6" failures="0" errors="0" skipped="0">
    <testcase name="upper_validity in independent-50" classname="mondrian_events_only" />
    <testcase name="lower_validity in independent-50" classname="mondrian_events_only" />
    <testcase name="uniformity in independent-50" classname="mondrian_events_only" />
    <testcase name="upper_validity in cohort" classname="mondrian_events_only" />
    <testcase name="lower_validity in cohort" classname="mondrian_events_only" />
    <testcase name="uniformity in cohort" classname="mondrian_events_only" />
  </testsuite>
  <testsuite name="censored_as_events" tests="3" failures="0" errors="0" skipped="0">
    <testcase name="upper_validity in independent-50" classname="censored_as_events" />
    <testcase name="upper_bound_coverage in independent-50" classname="censored_as_events" />
    <testcase name="calibration in independent-50" classname="censored_as_events" />
  </testsuite>
  <testsuite name="censored_dropped" tests="2" failures="0" errors="0" skipped="0">
    <testcase name="upper_validity in independent-50" classname="censored_dropped" />
    <testcase name="uniformity in independent-50" classname="censored_dropped" />
  </testsuite>
  <testsuite name="censored_imputed" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="upper_validity in independent-50" classname="censored_imputed" />
  </testsuite>
  <testsuite name="residual_scores" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="lower_validity in independent-50" classname="residual_scores" />
  </testsuite>
  <testsuite name="no_plus_one" tests="7" failures="0" errors="0" skipped="0">
    <testcase name="product_identity in small-uncensored" classname="no_plus_one" />
    <testcase name="product_dominance in small-uncensored" classname="no_plus_one" />
    <testcase name="product_uniformity in small-uncensored" classname="no_plus_one" />
    <testcase name="upper_validity in small-uncensored" classname="no_plus_one" />
    <testcase name="upper_bound_coverage in small-uncensored" classname="no_plus_one" />
    <testcase name="km_plus_one_agreement in small-uncensored" classname="no_plus_one" />
    <testcase name="exact_validity in small-uncensored" classname="no_plus_one" />
  </testsuite>
  <testsuite name="one_sided_ends" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="interval_coverage in small-uncensored" classname="one_sided_ends" />
  </testsuite>
  <testsuite name="lower_from_upper_curve" tests="2" failures="0" errors="0" skipped="0">
    <testcase name="lower_validity in small-50" classname="lower_from_upper_curve" />
    <testcase name="lower_bound_coverage in small-50" classname="lower_from_upper_curve" />
  </testsuite>
  <testsuite name="symmetric_limits" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="km_interval_agreement in small-50" classname="symmetric_limits" />
  </testsuite>
  <testsuite name="wobbling_outputs" tests="3" failures="0" errors="0" skipped="0">
    <testcase name="monotone_curves in small-50" classname="wobbling_outputs" />
    <testcase name="monotone_p_values in small-50" classname="wobbling_outputs" />
    <testcase name="monotone_bounds in small-50" classname="wobbling_outputs" />
  </testsuite>
  <testsuite name="frozen_smoothing" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="uniformity in discrete" classname="frozen_smoothing" />
  </testsuite>
  <testsuite name="ties_excluded" tests="3" failures="0" errors="0" skipped="0">
    <testcase name="upper_validity in discrete" classname="ties_excluded" />
    <testcase name="exact_validity in discrete" classname="ties_excluded" />
    <testcase name="exact_uniformity in discrete" classname="ties_excluded" />
  </testsuite>
  <testsuite name="censorings_first" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="km_agreement in discrete" classname="censorings_first" />
  </testsuite>
  <testsuite name="mondrian_paper_bins" tests="2" failures="0" errors="0" skipped="1">
    <testcase name="upper_validity in sharp-score" classname="mondrian_paper_bins">
      <skipped message="mondrian_paper_bins, upper_validity in sharp-score: holds. 0.0% (0.0% to 3.4%) of p-values are at most 0.01, where 1% may be." />
    </testcase>
    <testcase name="lower_validity in sharp-score" classname="mondrian_paper_bins" />
  </testsuite>
  <testsuite name="mondrian_exact_bins" tests="2" failures="0" errors="0" skipped="0">
    <testcase name="upper_validity in sharp-score" classname="mondrian_exact_bins" />
    <testcase name="lower_validity in sharp-score" classname="mondrian_exact_bins" />
  </testsuite>
  <testsuite name="csd_ipot_99_levels" tests="2" failures="0" errors="0" skipped="0">
    <testcase name="calibration in wrong-model-uncensored" classname="csd_ipot_99_levels" />
    <testcase name="calibration in omitted-uncensored" classname="csd_ipot_99_levels" />
  </testsuite>
  <testsuite name="fixed_strata_ipot" tests="20" failures="0" errors="0" skipped="4">
    <testcase name="upper_validity in wrong-model-50" classname="fixed_strata_ipot" />
    <testcase name="lower_validity in wrong-model-50" classname="fixed_strata_ipot" />
    <testcase name="uniformity in wrong-model-50" classname="fixed_strata_ipot" />
    <testcase name="lower_bound_coverage in wrong-model-50" classname="fixed_strata_ipot" />
    <testcase name="monotone_p_values in wrong-model-50" classname="fixed_strata_ipot" />
    <testcase name="upper_validity in score-driven" classname="fixed_strata_ipot" />
    <testcase name="lower_validity in score-driven" classname="fixed_strata_ipot" />
    <testcase name="uniformity in score-driven" classname="fixed_strata_ipot" />
    <testcase name="lower_bound_coverage in score-driven" classname="fixed_strata_ipot" />
    <testcase name="monotone_p_values in score-driven" classname="fixed_strata_ipot" />
    <testcase name="upper_validity in seen-covariate@0.8" classname="fixed_strata_ipot" />
    <testcase name="lower_validity in seen-covariate@0.8" classname="fixed_strata_ipot" />
    <testcase name="uniformity in seen-covariate@0.8" classname="fixed_strata_ipot" />
    <testcase name="lower_bound_coverage in seen-covariate@0.8" classname="fixed_strata_ipot" />
    <testcase name="monotone_p_values in seen-covariate@0.8" classname="fixed_strata_ipot" />
    <testcase name="upper_validity in missed-covariate@0.8" classname="fixed_strata_ipot">
      <skipped message="fixed_strata_ipot, upper_validity in missed-covariate@0.8: holds. 0.09% ± 0.01 (approximate; exact interval 0.0% to 2.8%) of p-values are at most 0.01, where 1% may be." />
    </testcase>
    <testcase name="lower_validity in missed-covariate@0.8" classname="fixed_strata_ipot">
      <skipped message="fixed_strata_ipot, lower_validity in missed-covariate@0.8: violated. 62.8% ± 0.2 (approximate; exact interval 59% to 65%) of p-values are at most 0.55, where 55% may be." />
    </testcase>
    <testcase name="uniformity in missed-covariate@0.8" classname="fixed_strata_ipot">
      <skipped message="fixed_strata_ipot, uniformity in missed-covariate@0.8: violated. 36.6% ± 0.2 (approximate; exact interval 34% to 41%) of p-values are at most 0.45, where 45% should be." />
    </testcase>
    <testcase name="lower_bound_coverage in missed-covariate@0.8" classname="fixed_strata_ipot">
      <skipped message="fixed_strata_ipot, lower_bound_coverage in missed-covariate@0.8: violated. It covers 87.5% ± 0.1 (approximate; exact interval 82% to 88.4%) where it promises 90%." />
    </testcase>
    <testcase name="monotone_p_values in missed-covariate@0.8" classname="fixed_strata_ipot" />
  </testsuite>
  <testsuite name="calibrated_on_training" tests="2" failures="0" errors="0" skipped="0">
    <testcase name="upper_validity in overfitted-50" classname="calibrated_on_training" />
    <testcase name="lower_validity in overfitted-50" classname="calibrated_on_training" />
  </testsuite>
  <testsuite name="dependence_ignored" tests="2" failures="0" errors="0" skipped="0">
    <testcase name="upper_bound_coverage in jump@0.25" classname="dependence_ignored" />
    <testcase name="lower_bound_coverage in jump@4" classname="dependence_ignored" />
  </testsuite>
  <testsuite name="found_as_event_time" tests="2" failures="0" errors="0" skipped="0">
    <testcase name="lower_bound_coverage in inspections@fixed" classname="found_as_event_time" />
    <testcase name="lower_bound_coverage in inspections@random" classname="found_as_event_time" />
  </testsuite>
  <testsuite name="last_ok_usual_ties" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="lower_bound_coverage in inspections-80" classname="last_ok_usual_ties" />
  </testsuite>
  <testsuite name="ignores_entry" tests="5" failures="0" errors="0" skipped="0">
    <testcase name="lower_validity in late-entry" classname="ignores_entry" />
    <testcase name="lower_bound_coverage in late-entry" classname="ignores_entry" />
    <testcase name="survivor_lower_validity in late-entry" classname="ignores_entry" />
    <testcase name="km_plus_one_agreement in late-entry" classname="ignores_entry" />
    <testcase name="exact_survivor_validity in late-entry" classname="ignores_entry" />
  </testsuite>
  <testsuite name="competing_as_censored" tests="5" failures="0" errors="0" skipped="0">
    <testcase name="upper_bound_coverage in competing" classname="competing_as_censored" />
    <testcase name="survivor_upper_bound_coverage in competing" classname="competing_as_censored" />
    <testcase name="survivor_upper_validity in competing" classname="competing_as_censored" />
    <testcase name="km_plus_one_agreement in competing" classname="competing_as_censored" />
    <testcase name="exact_validity in competing" classname="competing_as_censored" />
  </testsuite>
  <testsuite name="pac_cqr" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="pac_coverage in pac" classname="pac_cqr" />
  </testsuite>
  <testsuite name="average_as_pac" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="pac_coverage in pac" classname="average_as_pac" />
  </testsuite>
</testsuites>
