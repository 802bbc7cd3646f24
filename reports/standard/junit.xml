<?xml version="1.0" encoding="utf-8"?>
<testsuites name="standard" tests="576" failures="0" errors="0">
  <testsuite name="cpsval" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="the run is complete" classname="cpsval" />
  </testsuite>
  <testsuite name="mondrian_cps" tests="353" failures="0" errors="0" skipped="59">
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
      <skipped message="mondrian_cps, calibration in independent-15: holds. Where the curves say that 1% survive, 0.2% (0.1% to 2.9%) do." />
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
      <skipped message="mondrian_cps, calibration in independent-50: violated. Where the curves say that 30% survive, 25% (24% to 27.9%) do." />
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
      <skipped message="mondrian_cps, calibration in independent-90: violated. Where the curves say that 75% survive, 21% (17% to 27%) do." />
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
      <skipped message="mondrian_cps, calibration in administrative-50: violated. Where the curves say that 55% survive, 28% (26% to 33%) do." />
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
      <skipped message="mondrian_cps, calibration in wrong-model-50: inconclusive. Where the curves say that 15% survive, 11% (10% to 13.2%) do. About 210 more replicates would decide." />
    </testcase>
    <testcase name="bin_calibration in wrong-model-50" classname="mondrian_cps">
      <skipped message="mondrian_cps, bin_calibration in wrong-model-50: violated. Where the curves say that 40% survive, 18% (6% to 33%) do, in bin 18." />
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
      <skipped message="mondrian_cps, calibration in crossing-50: violated. Where the curves say that 20% survive, 14% (13% to 17.9%) do." />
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
      <skipped message="mondrian_cps, upper_validity in score-driven: holds. 94.4% (91% to 94.9%) of p-values are at most 0.95, where 95% may be." />
    </testcase>
    <testcase name="lower_validity in score-driven" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_validity in score-driven: inconclusive. 24.7% (23.9% to 26.8%) of p-values are at most 0.25, where 25% may be. About 830 more replicates would decide." />
    </testcase>
    <testcase name="uniformity in score-driven" classname="mondrian_cps">
      <skipped message="mondrian_cps, uniformity in score-driven: inconclusive. 44.4% (43.1% to 45.9%) of p-values are at most 0.45, where 45% should be. About 3,200 more replicates would decide." />
    </testcase>
    <testcase name="lower_bound_coverage in score-driven" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in score-driven: inconclusive. It covers 60.4% (58.8% to 61.5%) where it promises 60%. About 510 more replicates would decide." />
    </testcase>
    <testcase name="upper_bound_coverage in score-driven" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_bound_coverage in score-driven: holds. It covers 100.0% (96.7% to 100.0%) where it promises 99%." />
    </testcase>
    <testcase name="monotone_curves in score-driven" classname="mondrian_cps" />
    <testcase name="monotone_p_values in score-driven" classname="mondrian_cps" />
    <testcase name="monotone_bounds in score-driven" classname="mondrian_cps" />
    <testcase name="product_identity in seen-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="product_dominance in seen-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="upper_validity in seen-covariate@-0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_validity in seen-covariate@-0.8: holds. 94.2% (91% to 94.8%) of p-values are at most 0.95, where 95% may be." />
    </testcase>
    <testcase name="lower_validity in seen-covariate@-0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_validity in seen-covariate@-0.8: holds. 0.2% (0.1% to 2.9%) of p-values are at most 0.01, where 1% may be." />
    </testcase>
    <testcase name="uniformity in seen-covariate@-0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, uniformity in seen-covariate@-0.8: inconclusive. 50.6% (49.1% to 52.0%) of p-values are at most 0.5, where 50% should be. About 4,100 more replicates would decide." />
    </testcase>
    <testcase name="lower_bound_coverage in seen-covariate@-0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in seen-covariate@-0.8: holds. It covers 99.8% (97.2% to 99.8%) where it promises 99%." />
    </testcase>
    <testcase name="upper_bound_coverage in seen-covariate@-0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_bound_coverage in seen-covariate@-0.8: holds. It covers 100.0% (96.7% to 100.0%) where it promises 99%." />
    </testcase>
    <testcase name="monotone_curves in seen-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="monotone_p_values in seen-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="monotone_bounds in seen-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="product_identity in seen-covariate@0.8" classname="mondrian_cps" />
    <testcase name="product_dominance in seen-covariate@0.8" classname="mondrian_cps" />
    <testcase name="upper_validity in seen-covariate@0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_validity in seen-covariate@0.8: holds. 94.4% (91% to 94.9%) of p-values are at most 0.95, where 95% may be." />
    </testcase>
    <testcase name="lower_validity in seen-covariate@0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_validity in seen-covariate@0.8: holds. 44.4% (43.1% to 46.0%) of p-values are at most 0.45, where 45% may be." />
    </testcase>
    <testcase name="uniformity in seen-covariate@0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, uniformity in seen-covariate@0.8: inconclusive. 39.5% (38.3% to 41.2%) of p-values are at most 0.4, where 40% should be. About 4,400 more replicates would decide." />
    </testcase>
    <testcase name="lower_bound_coverage in seen-covariate@0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in seen-covariate@0.8: holds. It covers 80.6% (78.5% to 81.2%) where it promises 80%." />
    </testcase>
    <testcase name="upper_bound_coverage in seen-covariate@0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_bound_coverage in seen-covariate@0.8: holds. It covers 100.0% (96.7% to 100.0%) where it promises 99%." />
    </testcase>
    <testcase name="monotone_curves in seen-covariate@0.8" classname="mondrian_cps" />
    <testcase name="monotone_p_values in seen-covariate@0.8" classname="mondrian_cps" />
    <testcase name="monotone_bounds in seen-covariate@0.8" classname="mondrian_cps" />
    <testcase name="product_identity in missed-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="product_dominance in missed-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="upper_validity in missed-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="lower_validity in missed-covariate@-0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_validity in missed-covariate@-0.8: holds. 0.1% (0.1% to 2.8%) of p-values are at most 0.01, where 1% may be." />
    </testcase>
    <testcase name="uniformity in missed-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in missed-covariate@-0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in missed-covariate@-0.8: holds. It covers 99.8% (97.2% to 99.9%) where it promises 99%." />
    </testcase>
    <testcase name="upper_bound_coverage in missed-covariate@-0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_bound_coverage in missed-covariate@-0.8: violated. It covers 58% (55% to 61%) where it promises 65%." />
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
      <skipped message="mondrian_cps, lower_bound_coverage in missed-covariate@0.8: violated. It covers 88.1% (83% to 89.1%) where it promises 90%." />
    </testcase>
    <testcase name="upper_bound_coverage in missed-covariate@0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_bound_coverage in missed-covariate@0.8: holds. It covers 100.0% (96.7% to 100.0%) where it promises 99%." />
    </testcase>
    <testcase name="bin_uniformity in missed-covariate@0.8" classname="mondrian_cps" />
    <testcase name="monotone_curves in missed-covariate@0.8" classname="mondrian_cps" />
    <testcase name="monotone_p_values in missed-covariate@0.8" classname="mondrian_cps" />
    <testcase name="monotone_bounds in missed-covariate@0.8" classname="mondrian_cps" />
    <testcase name="product_identity in positivity" classname="mondrian_cps" />
    <testcase name="product_dominance in positivity" classname="mondrian_cps" />
    <testcase name="upper_validity in positivity" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_validity in positivity: holds. 94.3% (91% to 94.9%) of p-values are at most 0.95, where 95% may be." />
    </testcase>
    <testcase name="lower_validity in positivity" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_validity in positivity: holds. 0.0% (0.0% to 2.7%) of p-values are at most 0.01, where 1% may be." />
    </testcase>
    <testcase name="uniformity in positivity" classname="mondrian_cps">
      <skipped message="mondrian_cps, uniformity in positivity: inconclusive. 60.5% (58.8% to 61.7%) of p-values are at most 0.6, where 60% should be. About 4,400 more replicates would decide." />
    </testcase>
    <testcase name="lower_bound_coverage in positivity" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in positivity: holds. It covers 95.9% (93.4% to 96.1%) where it promises 95%." />
    </testcase>
    <testcase name="upper_bound_coverage in positivity" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_bound_coverage in positivity: holds. It covers 100.0% (96.7% to 100.0%) where it promises 99%." />
    </testcase>
    <testcase name="monotone_curves in positivity" classname="mondrian_cps" />
    <testcase name="monotone_p_values in positivity" classname="mondrian_cps" />
    <testcase name="monotone_bounds in positivity" classname="mondrian_cps" />
    <testcase name="km_plus_one_agreement in positivity" classname="mondrian_cps" />
    <testcase name="lower_validity in clayton@0" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in clayton@0" classname="mondrian_cps" />
    <testcase name="lower_validity in clayton@0.1" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_validity in clayton@0.1: violated. 56.7% (55.1% to 58%) of p-values are at most 0.55, where 55% may be." />
    </testcase>
    <testcase name="lower_bound_coverage in clayton@0.1" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in clayton@0.1: violated. It covers 58.5% (56% to 59.9%) where it promises 60%." />
    </testcase>
    <testcase name="lower_validity in clayton@0.2" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_validity in clayton@0.2: violated. 61% (56.9% to 64%) of p-values are at most 0.55, where 55% may be." />
    </testcase>
    <testcase name="lower_bound_coverage in clayton@0.2" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in clayton@0.2: violated. It covers 44% (41% to 47.8%) where it promises 50%." />
    </testcase>
    <testcase name="lower_validity in clayton@0.3" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in clayton@0.3" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in clayton@0.3: violated. It covers 88.5% (83% to 89.4%) where it promises 90%." />
    </testcase>
    <testcase name="lower_validity in clayton@0.5" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in clayton@0.5" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in clayton@0.5: violated. It covers 85% (79% to 86%) where it promises 90%." />
    </testcase>
    <testcase name="lower_validity in gaussian@0" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in gaussian@0" classname="mondrian_cps" />
    <testcase name="lower_validity in gaussian@0.1" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_validity in gaussian@0.1: violated. 46.5% (44.8% to 48%) of p-values are at most 0.45, where 45% may be." />
    </testcase>
    <testcase name="lower_bound_coverage in gaussian@0.1" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in gaussian@0.1: violated. It covers 58.5% (57% to 59.96%) where it promises 60%." />
    </testcase>
    <testcase name="lower_validity in gaussian@0.2" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_validity in gaussian@0.2: violated. 55% (51.3% to 58%) of p-values are at most 0.5, where 50% may be." />
    </testcase>
    <testcase name="lower_bound_coverage in gaussian@0.2" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in gaussian@0.2: violated. It covers 88.3% (83% to 89.2%) where it promises 90%." />
    </testcase>
    <testcase name="lower_validity in gaussian@0.3" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in gaussian@0.3" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in gaussian@0.3: violated. It covers 87% (81% to 87.6%) where it promises 90%." />
    </testcase>
    <testcase name="lower_validity in gaussian@0.5" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in gaussian@0.5" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in gaussian@0.5: violated. It covers 80% (75% to 82%) where it promises 90%." />
    </testcase>
    <testcase name="upper_validity in gaussian-negative@-0.1" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_validity in gaussian-negative@-0.1: inconclusive. 56.2% (54.6% to 57.6%) of p-values are at most 0.55, where 55% may be. About 1,300 more replicates would decide." />
    </testcase>
    <testcase name="upper_bound_coverage in gaussian-negative@-0.1" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_bound_coverage in gaussian-negative@-0.1: inconclusive. It covers 49.3% (47.8% to 50.8%) where it promises 50%. About 3,200 more replicates would decide." />
    </testcase>
    <testcase name="upper_validity in gaussian-negative@-0.3" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in gaussian-negative@-0.3" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_bound_coverage in gaussian-negative@-0.3: violated. It covers 53% (49% to 56%) where it promises 60%." />
    </testcase>
    <testcase name="upper_validity in gaussian-negative@-0.5" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in gaussian-negative@-0.5" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_bound_coverage in gaussian-negative@-0.5: violated. It covers 84% (79% to 86%) where it promises 90%." />
    </testcase>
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
      <skipped message="mondrian_cps, survivor_upper_bound_coverage in entry-dependent@-0.6: holds. It covers 100.0% (96.7% to 100.0%) where it promises 99%." />
    </testcase>
    <testcase name="survivor_lower_bound_coverage in entry-dependent@0" classname="mondrian_cps" />
    <testcase name="survivor_upper_bound_coverage in entry-dependent@0" classname="mondrian_cps" />
    <testcase name="survivor_lower_bound_coverage in entry-dependent@0.6" classname="mondrian_cps">
      <skipped message="mondrian_cps, survivor_lower_bound_coverage in entry-dependent@0.6: holds. It covers 100.0% (96.7% to 100.0%) where it promises 99%." />
    </testcase>
    <testcase name="survivor_upper_bound_coverage in entry-dependent@0.6" classname="mondrian_cps" />
    <testcase name="calibration in size-true-model@10" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in size-true-model@10: violated. Where the curves say that 30% survive, 15% (6% to 24%) do." />
    </testcase>
    <testcase name="calibration in size-true-model@100" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in size-true-model@100: violated. Where the curves say that 25% survive, 17% (13% to 22.2%) do." />
    </testcase>
    <testcase name="calibration in size-true-model@1000" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in size-true-model@1000: violated. Where the curves say that 25% survive, 21% (20% to 22.9%) do." />
    </testcase>
    <testcase name="calibration in size-true-model@10000" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in size-true-model@10000: inconclusive. Where the curves say that 15% survive, 12.0% (12% to 14.6%) do. About 1,400 more replicates would decide." />
    </testcase>
    <testcase name="calibration in size-wrong-model@10" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in size-wrong-model@10: violated. Where the curves say that 30% survive, 14% (5% to 23%) do." />
    </testcase>
    <testcase name="calibration in size-wrong-model@100" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in size-wrong-model@100: violated. Where the curves say that 20% survive, 13% (10% to 17.7%) do." />
    </testcase>
    <testcase name="calibration in size-wrong-model@1000" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in size-wrong-model@1000: violated. Where the curves say that 25% survive, 21% (20% to 23.0%) do." />
    </testcase>
    <testcase name="calibration in size-wrong-model@10000" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in size-wrong-model@10000: inconclusive. Where the curves say that 15% survive, 12.1% (12% to 14.7%) do. About 1,600 more replicates would decide." />
    </testcase>
  </testsuite>
  <testsuite name="csd_ipot" tests="49" failures="0" errors="0" skipped="11">
    <testcase name="calibration in uncensored" classname="csd_ipot" />
    <testcase name="bin_calibration in uncensored" classname="csd_ipot" />
    <testcase name="subgroup_calibration in uncensored" classname="csd_ipot" />
    <testcase name="monotone_curves in uncensored" classname="csd_ipot" />
    <testcase name="monotone_bounds in uncensored" classname="csd_ipot" />
    <testcase name="keeps_harrell_c in uncensored" classname="csd_ipot">
      <skipped message="csd_ipot, keeps_harrell_c in uncensored: holds." />
    </testcase>
    <testcase name="keeps_antolini_c in uncensored" classname="csd_ipot" />
    <testcase name="calibration in independent-15" classname="csd_ipot" />
    <testcase name="subgroup_calibration in independent-15" classname="csd_ipot" />
    <testcase name="slab_calibration in independent-15" classname="csd_ipot" />
    <testcase name="monotone_curves in independent-15" classname="csd_ipot" />
    <testcase name="monotone_bounds in independent-15" classname="csd_ipot" />
    <testcase name="calibration in independent-50" classname="csd_ipot" />
    <testcase name="subgroup_calibration in independent-50" classname="csd_ipot" />
    <testcase name="monotone_curves in independent-50" classname="csd_ipot" />
    <testcase name="monotone_bounds in independent-50" classname="csd_ipot" />
    <testcase name="calibration in independent-90" classname="csd_ipot" />
    <testcase name="monotone_curves in independent-90" classname="csd_ipot" />
    <testcase name="monotone_bounds in independent-90" classname="csd_ipot" />
    <testcase name="calibration in wrong-model-uncensored" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in wrong-model-uncensored: holds. Where the curves say that 1% survive, 0.6% (0.4% to 5%) do." />
    </testcase>
    <testcase name="monotone_curves in wrong-model-uncensored" classname="csd_ipot" />
    <testcase name="monotone_bounds in wrong-model-uncensored" classname="csd_ipot" />
    <testcase name="calibration in wrong-model-50" classname="csd_ipot" />
    <testcase name="bin_calibration in wrong-model-50" classname="csd_ipot">
      <skipped message="csd_ipot, bin_calibration in wrong-model-50: violated. Where the curves say that 40% survive, 27% (21% to 34%) do, in bin 2." />
    </testcase>
    <testcase name="subgroup_calibration in wrong-model-50" classname="csd_ipot">
      <skipped message="csd_ipot, subgroup_calibration in wrong-model-50: violated. Where the curves say that 40% survive, 28% (25% to 34%) do, in high risk." />
    </testcase>
    <testcase name="monotone_curves in wrong-model-50" classname="csd_ipot" />
    <testcase name="monotone_bounds in wrong-model-50" classname="csd_ipot" />
    <testcase name="calibration in omitted-uncensored" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in omitted-uncensored: holds. Where the curves say that 1% survive, 1.4% (1.2% to 5%) do." />
    </testcase>
    <testcase name="bin_calibration in omitted-uncensored" classname="csd_ipot">
      <skipped message="csd_ipot, bin_calibration in omitted-uncensored: inconclusive. Where the curves say that 30% survive, 30.8% (27% to 35%) do, in bin 3. About 2,000 more replicates would decide." />
    </testcase>
    <testcase name="subgroup_calibration in omitted-uncensored" classname="csd_ipot" />
    <testcase name="slab_calibration in omitted-uncensored" classname="csd_ipot" />
    <testcase name="monotone_curves in omitted-uncensored" classname="csd_ipot" />
    <testcase name="monotone_bounds in omitted-uncensored" classname="csd_ipot" />
    <testcase name="calibration in crossing-50" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in crossing-50: violated. Where the curves say that 40% survive, 27% (25% to 32%) do." />
    </testcase>
    <testcase name="monotone_curves in crossing-50" classname="csd_ipot" />
    <testcase name="monotone_bounds in crossing-50" classname="csd_ipot" />
    <testcase name="keeps_harrell_c in crossing-50" classname="csd_ipot" />
    <testcase name="keeps_antolini_c in crossing-50" classname="csd_ipot" />
    <testcase name="monotone_curves in cox-50" classname="csd_ipot" />
    <testcase name="monotone_bounds in cox-50" classname="csd_ipot" />
    <testcase name="keeps_antolini_c in cox-50" classname="csd_ipot" />
    <testcase name="calibration in size-true-model@10" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in size-true-model@10: violated. Where the curves say that 95% survive, 91% (87% to 92.8%) do." />
    </testcase>
    <testcase name="calibration in size-true-model@100" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in size-true-model@100: holds. Where the curves say that 95% survive, 94.8% (91% to 95.5%) do." />
    </testcase>
    <testcase name="calibration in size-true-model@1000" classname="csd_ipot" />
    <testcase name="calibration in size-true-model@10000" classname="csd_ipot" />
    <testcase name="calibration in size-wrong-model@10" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in size-wrong-model@10: violated. Where the curves say that 45% survive, 35% (29% to 42%) do." />
    </testcase>
    <testcase name="calibration in size-wrong-model@100" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in size-wrong-model@100: violated. Where the curves say that 40% survive, 29% (27% to 34%) do." />
    </testcase>
    <testcase name="calibration in size-wrong-model@1000" classname="csd_ipot" />
    <testcase name="calibration in size-wrong-model@10000" classname="csd_ipot" />
  </testsuite>
  <testsuite name="csd" tests="27" failures="0" errors="0" skipped="16">
    <testcase name="calibration in uncensored" classname="csd">
      <skipped message="csd, calibration in uncensored: holds. Where the curves say that 1% survive, 0.0% (0.0% to 4%) do." />
    </testcase>
    <testcase name="bin_calibration in uncensored" classname="csd">
      <skipped message="csd, bin_calibration in uncensored: inconclusive. Where the curves say that 20% survive, 21.1% (18.1% to 24%) do, in bin 5. About 2,700 more replicates would decide." />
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
      <skipped message="csd, calibration in independent-50: violated. Where the curves say that 10% survive, 3% (3% to 8.1%) do." />
    </testcase>
    <testcase name="subgroup_calibration in independent-50" classname="csd">
      <skipped message="csd, subgroup_calibration in independent-50: violated. Where the curves say that 65% survive, 77% (72% to 80%) do, in high risk." />
    </testcase>
    <testcase name="monotone_curves in independent-50" classname="csd" />
    <testcase name="monotone_bounds in independent-50" classname="csd">
      <skipped message="csd, monotone_bounds in independent-50: violated. Replicate 0: For test row 0, the lower bound rises from 0.0238728 at confidence 0.98 to 0.026962 at 0.99." />
    </testcase>
    <testcase name="calibration in wrong-model-50" classname="csd">
      <skipped message="csd, calibration in wrong-model-50: violated. Where the curves say that 15% survive, 8% (8% to 13.0%) do." />
    </testcase>
    <testcase name="bin_calibration in wrong-model-50" classname="csd">
      <skipped message="csd, bin_calibration in wrong-model-50: violated. Where the curves say that 40% survive, 96% (88% to 98%) do, in bin 0." />
    </testcase>
    <testcase name="subgroup_calibration in wrong-model-50" classname="csd">
      <skipped message="csd, subgroup_calibration in wrong-model-50: violated. Where the curves say that 60% survive, 91% (84% to 93%) do, in high risk." />
    </testcase>
    <testcase name="monotone_curves in wrong-model-50" classname="csd" />
    <testcase name="monotone_bounds in wrong-model-50" classname="csd">
      <skipped message="csd, monotone_bounds in wrong-model-50: violated. Replicate 80: For test row 13, the lower bound rises from 0.00801713 at confidence 0.68 to 0.00814087 at 0.7." />
    </testcase>
    <testcase name="calibration in omitted-uncensored" classname="csd">
      <skipped message="csd, calibration in omitted-uncensored: holds. Where the curves say that 1% survive, 0.0% (0.0% to 4%) do." />
    </testcase>
    <testcase name="bin_calibration in omitted-uncensored" classname="csd">
      <skipped message="csd, bin_calibration in omitted-uncensored: violated. Where the curves say that 55% survive, 89% (82% to 93%) do, in bin 0." />
    </testcase>
    <testcase name="subgroup_calibration in omitted-uncensored" classname="csd" />
    <testcase name="slab_calibration in omitted-uncensored" classname="csd" />
    <testcase name="monotone_curves in omitted-uncensored" classname="csd" />
    <testcase name="monotone_bounds in omitted-uncensored" classname="csd">
      <skipped message="csd, monotone_bounds in omitted-uncensored: violated. Replicate 0: For test row 2, the lower bound rises from 0 at confidence 0.98 to 0.0136807 at 0.99." />
    </testcase>
    <testcase name="calibration in crossing-50" classname="csd">
      <skipped message="csd, calibration in crossing-50: violated. Where the curves say that 15% survive, 6% (6% to 12.5%) do." />
    </testcase>
    <testcase name="monotone_curves in crossing-50" classname="csd" />
    <testcase name="monotone_bounds in crossing-50" classname="csd" />
    <testcase name="keeps_harrell_c in crossing-50" classname="csd" />
    <testcase name="keeps_antolini_c in crossing-50" classname="csd" />
  </testsuite>
  <testsuite name="csd_99_levels" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="calibration in uncensored" classname="csd_99_levels" />
  </testsuite>
  <testsuite name="kaplan_meier" tests="47" failures="0" errors="0" skipped="0">
    <testcase name="km_agreement in uncensored" classname="kaplan_meier" />
    <testcase name="km_agreement in independent-15" classname="kaplan_meier" />
    <testcase name="km_agreement in independent-50" classname="kaplan_meier" />
    <testcase name="km_agreement in independent-90" classname="kaplan_meier" />
    <testcase name="km_agreement in small-uncensored" classname="kaplan_meier" />
    <testcase name="km_agreement in small-50" classname="kaplan_meier" />
    <testcase name="km_agreement in administrative-50" classname="kaplan_meier" />
    <testcase name="km_agreement in staggered-50" classname="kaplan_meier" />
    <testcase name="km_agreement in type-ii-50" classname="kaplan_meier" />
    <testcase name="km_agreement in discrete" classname="kaplan_meier" />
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
      <skipped message="self_consistent_ipot, calibration in wrong-model-50: holds. Where the curves say that 80% survive, 79.9% (77% to 80.8%) do." />
    </testcase>
    <testcase name="subgroup_calibration in wrong-model-50" classname="self_consistent_ipot">
      <skipped message="self_consistent_ipot, subgroup_calibration in wrong-model-50: holds. Where the curves say that 20% survive, 19.5% (17.9% to 22.7%) do, in high risk." />
    </testcase>
    <testcase name="monotone_curves in wrong-model-50" classname="self_consistent_ipot" />
    <testcase name="monotone_bounds in wrong-model-50" classname="self_consistent_ipot" />
    <testcase name="calibration in omitted-uncensored" classname="self_consistent_ipot" />
    <testcase name="subgroup_calibration in omitted-uncensored" classname="self_consistent_ipot">
      <skipped message="self_consistent_ipot, subgroup_calibration in omitted-uncensored: holds. Where the curves say that 40% survive, 39.3% (37.3% to 41.9%) do, in low x1." />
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
  <testsuite name="guarded_default" tests="3" failures="0" errors="0" skipped="0">
    <testcase name="lower_bound_coverage in wrong-model-50" classname="guarded_default" />
    <testcase name="upper_bound_coverage in wrong-model-50" classname="guarded_default" />
    <testcase name="monotone_bounds in wrong-model-50" classname="guarded_default" />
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
      <skipped message="fixed_strata_ipot, upper_validity in missed-covariate@0.8: holds. 0.1% (0.0% to 2.8%) of p-values are at most 0.01, where 1% may be." />
    </testcase>
    <testcase name="lower_validity in missed-covariate@0.8" classname="fixed_strata_ipot">
      <skipped message="fixed_strata_ipot, lower_validity in missed-covariate@0.8: violated. 63% (59% to 65%) of p-values are at most 0.55, where 55% may be." />
    </testcase>
    <testcase name="uniformity in missed-covariate@0.8" classname="fixed_strata_ipot">
      <skipped message="fixed_strata_ipot, uniformity in missed-covariate@0.8: violated. 37% (34% to 41%) of p-values are at most 0.45, where 45% should be." />
    </testcase>
    <testcase name="lower_bound_coverage in missed-covariate@0.8" classname="fixed_strata_ipot">
      <skipped message="fixed_strata_ipot, lower_bound_coverage in missed-covariate@0.8: violated. It covers 87.5% (82% to 88.4%) where it promises 90%." />
    </testcase>
    <testcase name="monotone_p_values in missed-covariate@0.8" classname="fixed_strata_ipot" />
  </testsuite>
  <testsuite name="calibrated_on_training" tests="2" failures="0" errors="0" skipped="0">
    <testcase name="upper_validity in overfitted-50" classname="calibrated_on_training" />
    <testcase name="lower_validity in overfitted-50" classname="calibrated_on_training" />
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
