<?xml version="1.0" encoding="utf-8"?>
<testsuites name="standard" tests="539" failures="0" errors="0" skipped="91">
  <testsuite name="cpsval" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="the run is complete" classname="cpsval" />
  </testsuite>
  <testsuite name="mondrian_cps" tests="336" failures="0" errors="0" skipped="57">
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
      <skipped message="mondrian_cps, calibration in independent-15: holds. At level 0.01 the rate is 0.002: too low by 0.0080 (0.0031 to 0.0200)." />
    </testcase>
    <testcase name="monotone_curves in independent-15" classname="mondrian_cps" />
    <testcase name="monotone_p_values in independent-15" classname="mondrian_cps" />
    <testcase name="monotone_bounds in independent-15" classname="mondrian_cps" />
    <testcase name="km_plus_one_agreement in independent-15" classname="mondrian_cps" />
    <testcase name="product_identity in independent-50" classname="mondrian_cps" />
    <testcase name="product_dominance in independent-50" classname="mondrian_cps" />
    <testcase name="upper_validity in independent-50" classname="mondrian_cps" />
    <testcase name="lower_validity in independent-50" classname="mondrian_cps" />
    <testcase name="uniformity in independent-50" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in independent-50" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in independent-50" classname="mondrian_cps" />
    <testcase name="calibration in independent-50" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in independent-50: violated. At level 0.25 the rate is 0.203: too low by 0.0472 (0.0271 to 0.0584)." />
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
      <skipped message="mondrian_cps, calibration in independent-90: violated. At level 0.75 the rate is 0.216: too low by 0.5335 (0.5072 to 0.5504)." />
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
      <skipped message="mondrian_cps, calibration in administrative-50: violated. At level 0.55 the rate is 0.281: too low by 0.2692 (0.2497 to 0.2818)." />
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
    <testcase name="km_plus_one_agreement in staggered-50" classname="mondrian_cps" />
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
    <testcase name="km_plus_one_agreement in sharp-score" classname="mondrian_cps" />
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
    <testcase name="km_plus_one_agreement in wrong-model-uncensored" classname="mondrian_cps" />
    <testcase name="product_identity in wrong-model-50" classname="mondrian_cps" />
    <testcase name="product_dominance in wrong-model-50" classname="mondrian_cps" />
    <testcase name="upper_validity in wrong-model-50" classname="mondrian_cps" />
    <testcase name="lower_validity in wrong-model-50" classname="mondrian_cps" />
    <testcase name="uniformity in wrong-model-50" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in wrong-model-50" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in wrong-model-50" classname="mondrian_cps" />
    <testcase name="calibration in wrong-model-50" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in wrong-model-50: violated. At level 0.2 the rate is 0.156: too low by 0.0435 (0.0232 to 0.0527)." />
    </testcase>
    <testcase name="bin_calibration in wrong-model-50" classname="mondrian_cps">
      <skipped message="mondrian_cps, bin_calibration in wrong-model-50: violated. At level 0.35 (bin 18) the rate is 0.126: too low by 0.2240 (0.1652 to 0.2787)." />
    </testcase>
    <testcase name="monotone_curves in wrong-model-50" classname="mondrian_cps" />
    <testcase name="monotone_p_values in wrong-model-50" classname="mondrian_cps" />
    <testcase name="monotone_bounds in wrong-model-50" classname="mondrian_cps" />
    <testcase name="km_plus_one_agreement in wrong-model-50" classname="mondrian_cps" />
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
    <testcase name="km_plus_one_agreement in omitted-uncensored" classname="mondrian_cps" />
    <testcase name="product_identity in crossing-50" classname="mondrian_cps" />
    <testcase name="product_dominance in crossing-50" classname="mondrian_cps" />
    <testcase name="upper_validity in crossing-50" classname="mondrian_cps" />
    <testcase name="lower_validity in crossing-50" classname="mondrian_cps" />
    <testcase name="uniformity in crossing-50" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in crossing-50" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in crossing-50" classname="mondrian_cps" />
    <testcase name="calibration in crossing-50" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in crossing-50: violated. At level 0.2 the rate is 0.145: too low by 0.0553 (0.0349 to 0.0658)." />
    </testcase>
    <testcase name="monotone_curves in crossing-50" classname="mondrian_cps" />
    <testcase name="monotone_p_values in crossing-50" classname="mondrian_cps" />
    <testcase name="monotone_bounds in crossing-50" classname="mondrian_cps" />
    <testcase name="km_plus_one_agreement in crossing-50" classname="mondrian_cps" />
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
    <testcase name="km_plus_one_agreement in cox-50" classname="mondrian_cps" />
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
    <testcase name="km_plus_one_agreement in forest-50" classname="mondrian_cps" />
    <testcase name="upper_validity in overfitted-50" classname="mondrian_cps" />
    <testcase name="lower_validity in overfitted-50" classname="mondrian_cps" />
    <testcase name="km_plus_one_agreement in overfitted-50" classname="mondrian_cps" />
    <testcase name="product_identity in score-driven" classname="mondrian_cps" />
    <testcase name="product_dominance in score-driven" classname="mondrian_cps" />
    <testcase name="upper_validity in score-driven" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_validity in score-driven: holds. At level 0.95 the rate is 0.944: an excess of −0.0058 (−0.0100 to 0.0039)." />
    </testcase>
    <testcase name="lower_validity in score-driven" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_validity in score-driven: holds. At level 0.35 the rate is 0.346: an excess of −0.0039 (−0.0081 to 0.0046)." />
    </testcase>
    <testcase name="uniformity in score-driven" classname="mondrian_cps">
      <skipped message="mondrian_cps, uniformity in score-driven: violated. At level 0.25 the rate is 0.243: too low by 0.0073 (0.0008 to 0.0120)." />
    </testcase>
    <testcase name="lower_bound_coverage in score-driven" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in score-driven: holds. At level 0.35 the rate is 0.346: an excess of −0.0039 (−0.0081 to 0.0043)." />
    </testcase>
    <testcase name="upper_bound_coverage in score-driven" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_bound_coverage in score-driven: holds. At level 0.01 the rate is 0.000: an excess of −0.0100 (−0.0100 to 0.0034)." />
    </testcase>
    <testcase name="monotone_curves in score-driven" classname="mondrian_cps" />
    <testcase name="monotone_p_values in score-driven" classname="mondrian_cps" />
    <testcase name="monotone_bounds in score-driven" classname="mondrian_cps" />
    <testcase name="km_plus_one_agreement in score-driven" classname="mondrian_cps" />
    <testcase name="product_identity in seen-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="product_dominance in seen-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="upper_validity in seen-covariate@-0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_validity in seen-covariate@-0.8: holds. At level 0.95 the rate is 0.941: an excess of −0.0091 (−0.0100 to 0.0039)." />
    </testcase>
    <testcase name="lower_validity in seen-covariate@-0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_validity in seen-covariate@-0.8: holds. At level 0.01 the rate is 0.002: an excess of −0.0079 (−0.0084 to 0.0039)." />
    </testcase>
    <testcase name="uniformity in seen-covariate@-0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, uniformity in seen-covariate@-0.8: violated. At level 0.5 the rate is 0.505: too high by 0.0046 (0.0005 to 0.0095)." />
    </testcase>
    <testcase name="lower_bound_coverage in seen-covariate@-0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in seen-covariate@-0.8: holds. At level 0.01 the rate is 0.002: an excess of −0.0079 (−0.0084 to 0.0035)." />
    </testcase>
    <testcase name="upper_bound_coverage in seen-covariate@-0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_bound_coverage in seen-covariate@-0.8: holds. At level 0.01 the rate is 0.000: an excess of −0.0100 (−0.0100 to 0.0034)." />
    </testcase>
    <testcase name="monotone_curves in seen-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="monotone_p_values in seen-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="monotone_bounds in seen-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="km_plus_one_agreement in seen-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="product_identity in seen-covariate@0.8" classname="mondrian_cps" />
    <testcase name="product_dominance in seen-covariate@0.8" classname="mondrian_cps" />
    <testcase name="upper_validity in seen-covariate@0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_validity in seen-covariate@0.8: holds. At level 0.95 the rate is 0.945: an excess of −0.0051 (−0.0100 to 0.0039)." />
    </testcase>
    <testcase name="lower_validity in seen-covariate@0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_validity in seen-covariate@0.8: holds. At level 0.25 the rate is 0.244: an excess of −0.0056 (−0.0096 to 0.0047)." />
    </testcase>
    <testcase name="uniformity in seen-covariate@0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, uniformity in seen-covariate@0.8: violated. At level 0.3 the rate is 0.296: too low by 0.0040 (0.0003 to 0.0071)." />
    </testcase>
    <testcase name="lower_bound_coverage in seen-covariate@0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in seen-covariate@0.8: holds. At level 0.25 the rate is 0.244: an excess of −0.0056 (−0.0095 to 0.0044)." />
    </testcase>
    <testcase name="upper_bound_coverage in seen-covariate@0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_bound_coverage in seen-covariate@0.8: holds. At level 0.01 the rate is 0.000: an excess of −0.0100 (−0.0100 to 0.0034)." />
    </testcase>
    <testcase name="monotone_curves in seen-covariate@0.8" classname="mondrian_cps" />
    <testcase name="monotone_p_values in seen-covariate@0.8" classname="mondrian_cps" />
    <testcase name="monotone_bounds in seen-covariate@0.8" classname="mondrian_cps" />
    <testcase name="km_plus_one_agreement in seen-covariate@0.8" classname="mondrian_cps" />
    <testcase name="product_identity in missed-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="product_dominance in missed-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="upper_validity in missed-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="lower_validity in missed-covariate@-0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_validity in missed-covariate@-0.8: holds. At level 0.01 the rate is 0.002: an excess of −0.0082 (−0.0087 to 0.0036)." />
    </testcase>
    <testcase name="uniformity in missed-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in missed-covariate@-0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in missed-covariate@-0.8: holds. At level 0.01 the rate is 0.002: an excess of −0.0082 (−0.0087 to 0.0033)." />
    </testcase>
    <testcase name="upper_bound_coverage in missed-covariate@-0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_bound_coverage in missed-covariate@-0.8: violated. At level 0.4 the rate is 0.464: too high by 0.0644 (0.0485 to 0.0822)." />
    </testcase>
    <testcase name="monotone_curves in missed-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="monotone_p_values in missed-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="monotone_bounds in missed-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="km_plus_one_agreement in missed-covariate@-0.8" classname="mondrian_cps" />
    <testcase name="product_identity in missed-covariate@0.8" classname="mondrian_cps" />
    <testcase name="product_dominance in missed-covariate@0.8" classname="mondrian_cps" />
    <testcase name="upper_validity in missed-covariate@0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_validity in missed-covariate@0.8: holds. At level 0.01 the rate is 0.000: an excess of −0.0100 (−0.0100 to 0.0039)." />
    </testcase>
    <testcase name="lower_validity in missed-covariate@0.8" classname="mondrian_cps" />
    <testcase name="uniformity in missed-covariate@0.8" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in missed-covariate@0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in missed-covariate@0.8: violated. At level 0.5 the rate is 0.566: too high by 0.0660 (0.0491 to 0.0820)." />
    </testcase>
    <testcase name="upper_bound_coverage in missed-covariate@0.8" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_bound_coverage in missed-covariate@0.8: holds. At level 0.01 the rate is 0.000: an excess of −0.0100 (−0.0100 to 0.0034)." />
    </testcase>
    <testcase name="bin_uniformity in missed-covariate@0.8" classname="mondrian_cps" />
    <testcase name="monotone_curves in missed-covariate@0.8" classname="mondrian_cps" />
    <testcase name="monotone_p_values in missed-covariate@0.8" classname="mondrian_cps" />
    <testcase name="monotone_bounds in missed-covariate@0.8" classname="mondrian_cps" />
    <testcase name="km_plus_one_agreement in missed-covariate@0.8" classname="mondrian_cps" />
    <testcase name="product_identity in positivity" classname="mondrian_cps" />
    <testcase name="product_dominance in positivity" classname="mondrian_cps" />
    <testcase name="upper_validity in positivity" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_validity in positivity: holds. At level 0.95 the rate is 0.942: an excess of −0.0084 (−0.0100 to 0.0039)." />
    </testcase>
    <testcase name="lower_validity in positivity" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_validity in positivity: holds. At level 0.05 the rate is 0.042: an excess of −0.0085 (−0.0099 to 0.0033)." />
    </testcase>
    <testcase name="uniformity in positivity" classname="mondrian_cps">
      <skipped message="mondrian_cps, uniformity in positivity: violated. At level 0.55 the rate is 0.555: too high by 0.0046 (0.0002 to 0.0093)." />
    </testcase>
    <testcase name="lower_bound_coverage in positivity" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in positivity: holds. At level 0.05 the rate is 0.042: an excess of −0.0085 (−0.0099 to 0.0029)." />
    </testcase>
    <testcase name="upper_bound_coverage in positivity" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_bound_coverage in positivity: holds. At level 0.01 the rate is 0.000: an excess of −0.0100 (−0.0100 to 0.0034)." />
    </testcase>
    <testcase name="monotone_curves in positivity" classname="mondrian_cps" />
    <testcase name="monotone_p_values in positivity" classname="mondrian_cps" />
    <testcase name="monotone_bounds in positivity" classname="mondrian_cps" />
    <testcase name="km_plus_one_agreement in positivity" classname="mondrian_cps" />
    <testcase name="lower_validity in clayton@0" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in clayton@0" classname="mondrian_cps" />
    <testcase name="km_plus_one_agreement in clayton@0" classname="mondrian_cps" />
    <testcase name="lower_validity in clayton@0.1" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_validity in clayton@0.1: violated. At level 0.55 the rate is 0.568: too high by 0.0177 (0.0003 to 0.0340)." />
    </testcase>
    <testcase name="lower_bound_coverage in clayton@0.1" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in clayton@0.1: violated. At level 0.5 the rate is 0.516: too high by 0.0162 (0.0018 to 0.0305)." />
    </testcase>
    <testcase name="km_plus_one_agreement in clayton@0.1" classname="mondrian_cps" />
    <testcase name="lower_validity in clayton@0.2" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_validity in clayton@0.2: violated. At level 0.55 the rate is 0.608: too high by 0.0579 (0.0399 to 0.0733)." />
    </testcase>
    <testcase name="lower_bound_coverage in clayton@0.2" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in clayton@0.2: violated. At level 0.5 the rate is 0.556: too high by 0.0558 (0.0387 to 0.0722)." />
    </testcase>
    <testcase name="km_plus_one_agreement in clayton@0.2" classname="mondrian_cps" />
    <testcase name="lower_validity in clayton@0.3" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in clayton@0.3" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in clayton@0.3: violated. At level 0.5 the rate is 0.595: too high by 0.0947 (0.0777 to 0.1104)." />
    </testcase>
    <testcase name="km_plus_one_agreement in clayton@0.3" classname="mondrian_cps" />
    <testcase name="lower_validity in clayton@0.5" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in clayton@0.5" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in clayton@0.5: violated. At level 0.4 the rate is 0.574: too high by 0.1735 (0.1570 to 0.1889)." />
    </testcase>
    <testcase name="km_plus_one_agreement in clayton@0.5" classname="mondrian_cps" />
    <testcase name="lower_validity in gaussian@0" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in gaussian@0" classname="mondrian_cps" />
    <testcase name="km_plus_one_agreement in gaussian@0" classname="mondrian_cps" />
    <testcase name="lower_validity in gaussian@0.1" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_validity in gaussian@0.1: violated. At level 0.35 the rate is 0.365: too high by 0.0153 (0.0013 to 0.0327)." />
    </testcase>
    <testcase name="lower_bound_coverage in gaussian@0.1" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in gaussian@0.1: violated. At level 0.35 the rate is 0.365: too high by 0.0153 (0.0017 to 0.0323)." />
    </testcase>
    <testcase name="km_plus_one_agreement in gaussian@0.1" classname="mondrian_cps" />
    <testcase name="lower_validity in gaussian@0.2" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_validity in gaussian@0.2: violated. At level 0.45 the rate is 0.499: too high by 0.0488 (0.0323 to 0.0656)." />
    </testcase>
    <testcase name="lower_bound_coverage in gaussian@0.2" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in gaussian@0.2: violated. At level 0.45 the rate is 0.499: too high by 0.0488 (0.0326 to 0.0653)." />
    </testcase>
    <testcase name="km_plus_one_agreement in gaussian@0.2" classname="mondrian_cps" />
    <testcase name="lower_validity in gaussian@0.3" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in gaussian@0.3" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in gaussian@0.3: violated. At level 0.4 the rate is 0.482: too high by 0.0817 (0.0657 to 0.0979)." />
    </testcase>
    <testcase name="km_plus_one_agreement in gaussian@0.3" classname="mondrian_cps" />
    <testcase name="lower_validity in gaussian@0.5" classname="mondrian_cps" />
    <testcase name="lower_bound_coverage in gaussian@0.5" classname="mondrian_cps">
      <skipped message="mondrian_cps, lower_bound_coverage in gaussian@0.5: violated. At level 0.35 the rate is 0.504: too high by 0.1540 (0.1381 to 0.1698)." />
    </testcase>
    <testcase name="km_plus_one_agreement in gaussian@0.5" classname="mondrian_cps" />
    <testcase name="upper_validity in gaussian-negative@-0.1" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_validity in gaussian-negative@-0.1: violated. At level 0.65 the rate is 0.661: too high by 0.0113 (0.0005 to 0.0194)." />
    </testcase>
    <testcase name="upper_bound_coverage in gaussian-negative@-0.1" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_bound_coverage in gaussian-negative@-0.1: violated. At level 0.5 the rate is 0.507: too high by 0.0068 (0.0005 to 0.0130)." />
    </testcase>
    <testcase name="km_plus_one_agreement in gaussian-negative@-0.1" classname="mondrian_cps" />
    <testcase name="upper_validity in gaussian-negative@-0.3" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in gaussian-negative@-0.3" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_bound_coverage in gaussian-negative@-0.3: violated. At level 0.4 the rate is 0.475: too high by 0.0749 (0.0569 to 0.0946)." />
    </testcase>
    <testcase name="km_plus_one_agreement in gaussian-negative@-0.3" classname="mondrian_cps" />
    <testcase name="upper_validity in gaussian-negative@-0.5" classname="mondrian_cps" />
    <testcase name="upper_bound_coverage in gaussian-negative@-0.5" classname="mondrian_cps">
      <skipped message="mondrian_cps, upper_bound_coverage in gaussian-negative@-0.5: violated. At level 0.35 the rate is 0.491: too high by 0.1415 (0.1238 to 0.1618)." />
    </testcase>
    <testcase name="km_plus_one_agreement in gaussian-negative@-0.5" classname="mondrian_cps" />
    <testcase name="calibration in size-true-model@10" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in size-true-model@10: violated. At level 0.35 the rate is 0.200: too low by 0.1498 (0.0975 to 0.1931)." />
    </testcase>
    <testcase name="calibration in size-true-model@100" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in size-true-model@100: violated. At level 0.2 the rate is 0.129: too low by 0.0706 (0.0431 to 0.0898)." />
    </testcase>
    <testcase name="calibration in size-true-model@1000" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in size-true-model@1000: violated. At level 0.2 the rate is 0.158: too low by 0.0424 (0.0223 to 0.0516)." />
    </testcase>
    <testcase name="calibration in size-true-model@10000" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in size-true-model@10000: violated. At level 0.15 the rate is 0.121: too low by 0.0287 (0.0213 to 0.0322)." />
    </testcase>
    <testcase name="calibration in size-wrong-model@10" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in size-wrong-model@10: violated. At level 0.3 the rate is 0.145: too low by 0.1551 (0.1071 to 0.1936)." />
    </testcase>
    <testcase name="calibration in size-wrong-model@100" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in size-wrong-model@100: violated. At level 0.2 the rate is 0.131: too low by 0.0688 (0.0408 to 0.0856)." />
    </testcase>
    <testcase name="calibration in size-wrong-model@1000" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in size-wrong-model@1000: violated. At level 0.2 the rate is 0.158: too low by 0.0422 (0.0223 to 0.0523)." />
    </testcase>
    <testcase name="calibration in size-wrong-model@10000" classname="mondrian_cps">
      <skipped message="mondrian_cps, calibration in size-wrong-model@10000: violated. At level 0.2 the rate is 0.170: too low by 0.0297 (0.0208 to 0.0344)." />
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
      <skipped message="csd_ipot, calibration in wrong-model-uncensored: holds. At level 0.01 the rate is 0.006: too low by 0.0041 (0.0000 to 0.0175)." />
    </testcase>
    <testcase name="monotone_curves in wrong-model-uncensored" classname="csd_ipot" />
    <testcase name="monotone_bounds in wrong-model-uncensored" classname="csd_ipot" />
    <testcase name="calibration in wrong-model-50" classname="csd_ipot" />
    <testcase name="bin_calibration in wrong-model-50" classname="csd_ipot">
      <skipped message="csd_ipot, bin_calibration in wrong-model-50: violated. At level 0.4 (bin 7) the rate is 0.282: too low by 0.1180 (0.0826 to 0.1458)." />
    </testcase>
    <testcase name="subgroup_calibration in wrong-model-50" classname="csd_ipot">
      <skipped message="csd_ipot, subgroup_calibration in wrong-model-50: violated. At level 0.4 (low risk) the rate is 0.284: too low by 0.1158 (0.0919 to 0.1314)." />
    </testcase>
    <testcase name="monotone_curves in wrong-model-50" classname="csd_ipot" />
    <testcase name="monotone_bounds in wrong-model-50" classname="csd_ipot" />
    <testcase name="calibration in omitted-uncensored" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in omitted-uncensored: holds. At level 0.01 the rate is 0.014: too high by 0.0040 (0.0025 to 0.0178)." />
    </testcase>
    <testcase name="bin_calibration in omitted-uncensored" classname="csd_ipot">
      <skipped message="csd_ipot, bin_calibration in omitted-uncensored: holds. At level 0.01 (bin 5) the rate is 0.015: too high by 0.0046 (0.0017 to 0.0183)." />
    </testcase>
    <testcase name="subgroup_calibration in omitted-uncensored" classname="csd_ipot" />
    <testcase name="slab_calibration in omitted-uncensored" classname="csd_ipot" />
    <testcase name="monotone_curves in omitted-uncensored" classname="csd_ipot" />
    <testcase name="monotone_bounds in omitted-uncensored" classname="csd_ipot" />
    <testcase name="calibration in crossing-50" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in crossing-50: violated. At level 0.35 the rate is 0.222: too low by 0.1275 (0.1091 to 0.1379)." />
    </testcase>
    <testcase name="monotone_curves in crossing-50" classname="csd_ipot" />
    <testcase name="monotone_bounds in crossing-50" classname="csd_ipot" />
    <testcase name="keeps_harrell_c in crossing-50" classname="csd_ipot" />
    <testcase name="keeps_antolini_c in crossing-50" classname="csd_ipot" />
    <testcase name="monotone_curves in cox-50" classname="csd_ipot" />
    <testcase name="monotone_bounds in cox-50" classname="csd_ipot" />
    <testcase name="keeps_antolini_c in cox-50" classname="csd_ipot" />
    <testcase name="calibration in size-true-model@10" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in size-true-model@10: violated. At level 0.95 the rate is 0.908: too low by 0.0420 (0.0268 to 0.0709)." />
    </testcase>
    <testcase name="calibration in size-true-model@100" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in size-true-model@100: holds. At level 0.1 the rate is 0.103: too high by 0.0028 (0.0000 to 0.0194)." />
    </testcase>
    <testcase name="calibration in size-true-model@1000" classname="csd_ipot" />
    <testcase name="calibration in size-true-model@10000" classname="csd_ipot" />
    <testcase name="calibration in size-wrong-model@10" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in size-wrong-model@10: violated. At level 0.45 the rate is 0.360: too low by 0.0902 (0.0562 to 0.1250)." />
    </testcase>
    <testcase name="calibration in size-wrong-model@100" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in size-wrong-model@100: violated. At level 0.4 the rate is 0.289: too low by 0.1112 (0.0904 to 0.1249)." />
    </testcase>
    <testcase name="calibration in size-wrong-model@1000" classname="csd_ipot" />
    <testcase name="calibration in size-wrong-model@10000" classname="csd_ipot" />
  </testsuite>
  <testsuite name="csd" tests="27" failures="0" errors="0" skipped="15">
    <testcase name="calibration in uncensored" classname="csd" />
    <testcase name="bin_calibration in uncensored" classname="csd">
      <skipped message="csd, bin_calibration in uncensored: holds. At level 0.01 (bin 0) the rate is 0.000: too low by 0.0100 (0.0049 to 0.0197)." />
    </testcase>
    <testcase name="subgroup_calibration in uncensored" classname="csd">
      <skipped message="csd, subgroup_calibration in uncensored: holds. At level 0.01 (low risk) the rate is 0.000: too low by 0.0100 (0.0000 to 0.0192)." />
    </testcase>
    <testcase name="monotone_curves in uncensored" classname="csd" />
    <testcase name="monotone_bounds in uncensored" classname="csd">
      <skipped message="csd, monotone_bounds in uncensored: violated. Replicate 0: For test row 11, the upper bound falls from 0.0732584 at confidence 0.25 to 0.0725423 at 0.3." />
    </testcase>
    <testcase name="keeps_harrell_c in uncensored" classname="csd" />
    <testcase name="keeps_antolini_c in uncensored" classname="csd">
      <skipped message="csd, keeps_antolini_c in uncensored: holds." />
    </testcase>
    <testcase name="calibration in independent-50" classname="csd">
      <skipped message="csd, calibration in independent-50: violated. At level 0.1 the rate is 0.031: too low by 0.0693 (0.0487 to 0.0724)." />
    </testcase>
    <testcase name="subgroup_calibration in independent-50" classname="csd">
      <skipped message="csd, subgroup_calibration in independent-50: violated. At level 0.65 (high risk) the rate is 0.770: too high by 0.1198 (0.0934 to 0.1361)." />
    </testcase>
    <testcase name="monotone_curves in independent-50" classname="csd" />
    <testcase name="monotone_bounds in independent-50" classname="csd">
      <skipped message="csd, monotone_bounds in independent-50: violated. Replicate 2: For test row 8, the upper bound falls from 0.00188599 at confidence 0.05 to 0 at 0.1." />
    </testcase>
    <testcase name="calibration in wrong-model-50" classname="csd">
      <skipped message="csd, calibration in wrong-model-50: violated. At level 0.15 the rate is 0.079: too low by 0.0712 (0.0511 to 0.0764)." />
    </testcase>
    <testcase name="bin_calibration in wrong-model-50" classname="csd">
      <skipped message="csd, bin_calibration in wrong-model-50: violated. At level 0.4 (bin 0) the rate is 0.960: too high by 0.5598 (0.5312 to 0.5714)." />
    </testcase>
    <testcase name="subgroup_calibration in wrong-model-50" classname="csd">
      <skipped message="csd, subgroup_calibration in wrong-model-50: violated. At level 0.6 (high risk) the rate is 0.908: too high by 0.3076 (0.2831 to 0.3175)." />
    </testcase>
    <testcase name="monotone_curves in wrong-model-50" classname="csd" />
    <testcase name="monotone_bounds in wrong-model-50" classname="csd">
      <skipped message="csd, monotone_bounds in wrong-model-50: holds." />
    </testcase>
    <testcase name="calibration in omitted-uncensored" classname="csd">
      <skipped message="csd, calibration in omitted-uncensored: holds. At level 0.01 the rate is 0.000: too low by 0.0100 (0.0000 to 0.0174)." />
    </testcase>
    <testcase name="bin_calibration in omitted-uncensored" classname="csd">
      <skipped message="csd, bin_calibration in omitted-uncensored: violated. At level 0.5 (bin 0) the rate is 0.839: too high by 0.3388 (0.3015 to 0.3617)." />
    </testcase>
    <testcase name="subgroup_calibration in omitted-uncensored" classname="csd" />
    <testcase name="slab_calibration in omitted-uncensored" classname="csd" />
    <testcase name="monotone_curves in omitted-uncensored" classname="csd" />
    <testcase name="monotone_bounds in omitted-uncensored" classname="csd">
      <skipped message="csd, monotone_bounds in omitted-uncensored: violated. Replicate 2: For test row 7, the upper bound falls from 0.0427108 at confidence 0.3 to 0.0398424 at 0.35." />
    </testcase>
    <testcase name="calibration in crossing-50" classname="csd">
      <skipped message="csd, calibration in crossing-50: violated. At level 0.15 the rate is 0.064: too low by 0.0861 (0.0658 to 0.0911)." />
    </testcase>
    <testcase name="monotone_curves in crossing-50" classname="csd" />
    <testcase name="monotone_bounds in crossing-50" classname="csd" />
    <testcase name="keeps_harrell_c in crossing-50" classname="csd" />
    <testcase name="keeps_antolini_c in crossing-50" classname="csd" />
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
  <testsuite name="self_consistent_ipot" tests="12" failures="0" errors="0" skipped="3">
    <testcase name="calibration in independent-15" classname="self_consistent_ipot" />
    <testcase name="subgroup_calibration in independent-15" classname="self_consistent_ipot" />
    <testcase name="monotone_curves in independent-15" classname="self_consistent_ipot" />
    <testcase name="monotone_bounds in independent-15" classname="self_consistent_ipot" />
    <testcase name="calibration in wrong-model-50" classname="self_consistent_ipot">
      <skipped message="self_consistent_ipot, calibration in wrong-model-50: holds. At level 0.85 the rate is 0.847: too low by 0.0034 (0.0000 to 0.0192)." />
    </testcase>
    <testcase name="subgroup_calibration in wrong-model-50" classname="self_consistent_ipot">
      <skipped message="self_consistent_ipot, subgroup_calibration in wrong-model-50: holds. At level 0.65 (high x1) the rate is 0.645: too low by 0.0051 (0.0000 to 0.0191)." />
    </testcase>
    <testcase name="monotone_curves in wrong-model-50" classname="self_consistent_ipot" />
    <testcase name="monotone_bounds in wrong-model-50" classname="self_consistent_ipot" />
    <testcase name="calibration in omitted-uncensored" classname="self_consistent_ipot" />
    <testcase name="subgroup_calibration in omitted-uncensored" classname="self_consistent_ipot">
      <skipped message="self_consistent_ipot, subgroup_calibration in omitted-uncensored: holds. At level 0.8 (low x2) the rate is 0.789: too low by 0.0107 (0.0054 to 0.0197)." />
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
      <skipped message="mondrian_paper_bins, upper_validity in sharp-score: holds. At level 0.9 the rate is 0.890: an excess of −0.0096 (−0.0100 to 0.0034)." />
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
      <skipped message="fixed_strata_ipot, upper_validity in missed-covariate@0.8: holds. At level 0.01 the rate is 0.001: an excess of −0.0092 (−0.0096 to 0.0046)." />
    </testcase>
    <testcase name="lower_validity in missed-covariate@0.8" classname="fixed_strata_ipot">
      <skipped message="fixed_strata_ipot, lower_validity in missed-covariate@0.8: violated. At level 0.55 the rate is 0.627: too high by 0.0768 (0.0589 to 0.0923)." />
    </testcase>
    <testcase name="uniformity in missed-covariate@0.8" classname="fixed_strata_ipot">
      <skipped message="fixed_strata_ipot, uniformity in missed-covariate@0.8: violated. At level 0.45 the rate is 0.367: too low by 0.0828 (0.0649 to 0.0980)." />
    </testcase>
    <testcase name="lower_bound_coverage in missed-covariate@0.8" classname="fixed_strata_ipot">
      <skipped message="fixed_strata_ipot, lower_bound_coverage in missed-covariate@0.8: violated. At level 0.5 the rate is 0.576: too high by 0.0760 (0.0590 to 0.0918)." />
    </testcase>
    <testcase name="monotone_p_values in missed-covariate@0.8" classname="fixed_strata_ipot" />
  </testsuite>
  <testsuite name="calibrated_on_training" tests="2" failures="0" errors="0" skipped="0">
    <testcase name="upper_validity in overfitted-50" classname="calibrated_on_training" />
    <testcase name="lower_validity in overfitted-50" classname="calibrated_on_training" />
  </testsuite>
</testsuites>
