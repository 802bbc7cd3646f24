<?xml version="1.0" encoding="utf-8"?>
<testsuites name="sweeps" tests="40" failures="0" errors="0">
  <testsuite name="cpsval" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="the run is complete" classname="cpsval" />
  </testsuite>
  <testsuite name="mondrian_cps" tests="12" failures="0" errors="0" skipped="0">
    <testcase name="lower_validity in optimistic@0" classname="mondrian_cps" />
    <testcase name="uniformity in optimistic@0" classname="mondrian_cps" />
    <testcase name="lower_validity in optimistic@0.3" classname="mondrian_cps" />
    <testcase name="uniformity in optimistic@0.3" classname="mondrian_cps" />
    <testcase name="lower_validity in optimistic@0.5" classname="mondrian_cps" />
    <testcase name="uniformity in optimistic@0.5" classname="mondrian_cps" />
    <testcase name="lower_validity in optimistic@0.7" classname="mondrian_cps" />
    <testcase name="uniformity in optimistic@0.7" classname="mondrian_cps" />
    <testcase name="lower_validity in optimistic@0.9" classname="mondrian_cps" />
    <testcase name="uniformity in optimistic@0.9" classname="mondrian_cps" />
    <testcase name="lower_validity in true-50" classname="mondrian_cps" />
    <testcase name="uniformity in true-50" classname="mondrian_cps" />
  </testsuite>
  <testsuite name="csd_ipot" tests="6" failures="0" errors="0" skipped="5">
    <testcase name="calibration in optimistic@0" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in optimistic@0: holds. Where the curves say that 1% survive, 0.59% ± 0.02 (approximate; exact interval 0.5% to 4%) do." />
    </testcase>
    <testcase name="calibration in optimistic@0.3" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in optimistic@0.3: violated. Where the curves say that 30% survive, 23.80% ± 0.08 (approximate; exact interval 22% to 28.1%) do." />
    </testcase>
    <testcase name="calibration in optimistic@0.5" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in optimistic@0.5: violated. Where the curves say that 40% survive, 28.80% ± 0.07 (approximate; exact interval 27% to 33%) do." />
    </testcase>
    <testcase name="calibration in optimistic@0.7" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in optimistic@0.7: violated. Where the curves say that 45% survive, 28.08% ± 0.06 (approximate; exact interval 26% to 32%) do." />
    </testcase>
    <testcase name="calibration in optimistic@0.9" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in optimistic@0.9: violated. Where the curves say that 55% survive, 31.25% ± 0.04 (approximate; exact interval 29% to 35%) do." />
    </testcase>
    <testcase name="calibration in true-50" classname="csd_ipot" />
  </testsuite>
  <testsuite name="self_consistent_ipot" tests="6" failures="0" errors="0" skipped="5">
    <testcase name="calibration in optimistic@0" classname="self_consistent_ipot" />
    <testcase name="calibration in optimistic@0.3" classname="self_consistent_ipot">
      <skipped message="self_consistent_ipot, calibration in optimistic@0.3: holds. Where the curves say that 55% survive, 54.88% ± 0.07 (approximate; exact interval 52.8% to 56.6%) do." />
    </testcase>
    <testcase name="calibration in optimistic@0.5" classname="self_consistent_ipot">
      <skipped message="self_consistent_ipot, calibration in optimistic@0.5: holds. Where the curves say that 45% survive, 44.79% ± 0.08 (approximate; exact interval 43.1% to 46.8%) do." />
    </testcase>
    <testcase name="calibration in optimistic@0.7" classname="self_consistent_ipot">
      <skipped message="self_consistent_ipot, calibration in optimistic@0.7: holds. Where the curves say that 40% survive, 39.8% ± 0.1 (approximate; exact interval 38.2% to 42.0%) do." />
    </testcase>
    <testcase name="calibration in optimistic@0.9" classname="self_consistent_ipot">
      <skipped message="self_consistent_ipot, calibration in optimistic@0.9: holds. Where the curves say that 45% survive, 43.8% ± 0.1 (approximate; exact interval 42.7% to 45.04%) do." />
    </testcase>
    <testcase name="calibration in true-50" classname="self_consistent_ipot">
      <skipped message="self_consistent_ipot, calibration in true-50: holds. Where the curves say that 80% survive, 79.97% ± 0.02 (approximate; exact interval 77.0% to 80.7%) do." />
    </testcase>
  </testsuite>
  <testsuite name="levels@1" tests="1" failures="0" errors="0" skipped="1">
    <testcase name="calibration in optimistic@0" classname="levels@1">
      <skipped message="levels@1, calibration in optimistic@0: violated. Where the curves say that 25% survive, 15.43% ± 0.03 (approximate; exact interval 15% to 20%) do." />
    </testcase>
  </testsuite>
  <testsuite name="levels@3" tests="1" failures="0" errors="0" skipped="1">
    <testcase name="calibration in optimistic@0" classname="levels@3">
      <skipped message="levels@3, calibration in optimistic@0: violated. Where the curves say that 10% survive, 6.28% ± 0.03 (approximate; exact interval 6% to 11.6%) do." />
    </testcase>
  </testsuite>
  <testsuite name="levels@9" tests="1" failures="0" errors="0" skipped="1">
    <testcase name="calibration in optimistic@0" classname="levels@9">
      <skipped message="levels@9, calibration in optimistic@0: holds. Where the curves say that 5% survive, 3.75% ± 0.02 (approximate; exact interval 3.7% to 5.6%) do." />
    </testcase>
  </testsuite>
  <testsuite name="levels@19" tests="1" failures="0" errors="0" skipped="1">
    <testcase name="calibration in optimistic@0" classname="levels@19">
      <skipped message="levels@19, calibration in optimistic@0: holds. Where the curves say that 1% survive, 0.59% ± 0.02 (approximate; exact interval 0.5% to 4%) do." />
    </testcase>
  </testsuite>
  <testsuite name="levels@49" tests="1" failures="0" errors="0" skipped="1">
    <testcase name="calibration in optimistic@0" classname="levels@49">
      <skipped message="levels@49, calibration in optimistic@0: holds. Where the curves say that 1% survive, 0.85% ± 0.02 (approximate; exact interval 0.7% to 4%) do." />
    </testcase>
  </testsuite>
  <testsuite name="bins@1" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="lower_bound_coverage in optimistic@0.5" classname="bins@1" />
  </testsuite>
  <testsuite name="bins@3" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="lower_bound_coverage in optimistic@0.5" classname="bins@3" />
  </testsuite>
  <testsuite name="bins@10" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="lower_bound_coverage in optimistic@0.5" classname="bins@10" />
  </testsuite>
  <testsuite name="bins@30" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="lower_bound_coverage in optimistic@0.5" classname="bins@30" />
  </testsuite>
  <testsuite name="bins@100" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="lower_bound_coverage in optimistic@0.5" classname="bins@100" />
  </testsuite>
  <testsuite name="repeats@2" tests="1" failures="0" errors="0" skipped="1">
    <testcase name="calibration in true-50" classname="repeats@2">
      <skipped message="repeats@2, calibration in true-50: violated. Where the curves say that 25% survive, 2.1% ± 0.2 (approximate; exact interval 1% to 8%) do." />
    </testcase>
  </testsuite>
  <testsuite name="repeats@3" tests="1" failures="0" errors="0" skipped="1">
    <testcase name="calibration in true-50" classname="repeats@3">
      <skipped message="repeats@3, calibration in true-50: violated. Where the curves say that 15% survive, 0% (0% to 6%) do." />
    </testcase>
  </testsuite>
  <testsuite name="repeats@10" tests="1" failures="0" errors="0" skipped="1">
    <testcase name="calibration in true-50" classname="repeats@10">
      <skipped message="repeats@10, calibration in true-50: violated. Where the curves say that 5% survive, 0.44% ± 0.02 (approximate; exact interval 0% to 2.8%) do." />
    </testcase>
  </testsuite>
  <testsuite name="repeats@100" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="calibration in true-50" classname="repeats@100" />
  </testsuite>
  <testsuite name="repeats@1000" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="calibration in true-50" classname="repeats@1000" />
  </testsuite>
</testsuites>
