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
      <skipped message="csd_ipot, calibration in optimistic@0: holds. Where the curves say that 1% survive, 0.6% (0.5% to 4%) do." />
    </testcase>
    <testcase name="calibration in optimistic@0.3" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in optimistic@0.3: violated. Where the curves say that 30% survive, 24% (22% to 28.2%) do." />
    </testcase>
    <testcase name="calibration in optimistic@0.5" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in optimistic@0.5: violated. Where the curves say that 40% survive, 29% (27% to 33%) do." />
    </testcase>
    <testcase name="calibration in optimistic@0.7" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in optimistic@0.7: violated. Where the curves say that 45% survive, 28% (26% to 32%) do." />
    </testcase>
    <testcase name="calibration in optimistic@0.9" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in optimistic@0.9: violated. Where the curves say that 55% survive, 31% (29% to 35%) do." />
    </testcase>
    <testcase name="calibration in true-50" classname="csd_ipot" />
  </testsuite>
  <testsuite name="self_consistent_ipot" tests="6" failures="0" errors="0" skipped="5">
    <testcase name="calibration in optimistic@0" classname="self_consistent_ipot" />
    <testcase name="calibration in optimistic@0.3" classname="self_consistent_ipot">
      <skipped message="self_consistent_ipot, calibration in optimistic@0.3: holds. Where the curves say that 85% survive, 84.9% (82% to 85.5%) do." />
    </testcase>
    <testcase name="calibration in optimistic@0.5" classname="self_consistent_ipot">
      <skipped message="self_consistent_ipot, calibration in optimistic@0.5: holds. Where the curves say that 20% survive, 19.8% (19.1% to 22.8%) do." />
    </testcase>
    <testcase name="calibration in optimistic@0.7" classname="self_consistent_ipot">
      <skipped message="self_consistent_ipot, calibration in optimistic@0.7: holds. Where the curves say that 10% survive, 9.7% (9.2% to 13%) do." />
    </testcase>
    <testcase name="calibration in optimistic@0.9" classname="self_consistent_ipot">
      <skipped message="self_consistent_ipot, calibration in optimistic@0.9: holds. Where the curves say that 35% survive, 33.6% (32.8% to 34.3%) do." />
    </testcase>
    <testcase name="calibration in true-50" classname="self_consistent_ipot">
      <skipped message="self_consistent_ipot, calibration in true-50: holds. Where the curves say that 30% survive, 29.96% (28.8% to 32.5%) do." />
    </testcase>
  </testsuite>
  <testsuite name="levels@1" tests="1" failures="0" errors="0" skipped="1">
    <testcase name="calibration in optimistic@0" classname="levels@1">
      <skipped message="levels@1, calibration in optimistic@0: violated. Where the curves say that 25% survive, 15% (15% to 20%) do." />
    </testcase>
  </testsuite>
  <testsuite name="levels@3" tests="1" failures="0" errors="0" skipped="1">
    <testcase name="calibration in optimistic@0" classname="levels@3">
      <skipped message="levels@3, calibration in optimistic@0: violated. Where the curves say that 10% survive, 6% (6% to 11.6%) do." />
    </testcase>
  </testsuite>
  <testsuite name="levels@9" tests="1" failures="0" errors="0" skipped="1">
    <testcase name="calibration in optimistic@0" classname="levels@9">
      <skipped message="levels@9, calibration in optimistic@0: holds. Where the curves say that 5% survive, 3.8% (3.6% to 5.6%) do." />
    </testcase>
  </testsuite>
  <testsuite name="levels@19" tests="1" failures="0" errors="0" skipped="1">
    <testcase name="calibration in optimistic@0" classname="levels@19">
      <skipped message="levels@19, calibration in optimistic@0: holds. Where the curves say that 1% survive, 0.6% (0.5% to 4%) do." />
    </testcase>
  </testsuite>
  <testsuite name="levels@49" tests="1" failures="0" errors="0" skipped="1">
    <testcase name="calibration in optimistic@0" classname="levels@49">
      <skipped message="levels@49, calibration in optimistic@0: holds. Where the curves say that 1% survive, 0.8% (0.7% to 4%) do." />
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
      <skipped message="repeats@2, calibration in true-50: violated. Where the curves say that 25% survive, 2% (1% to 8%) do." />
    </testcase>
  </testsuite>
  <testsuite name="repeats@3" tests="1" failures="0" errors="0" skipped="1">
    <testcase name="calibration in true-50" classname="repeats@3">
      <skipped message="repeats@3, calibration in true-50: violated. Where the curves say that 15% survive, 0% (0% to 6%) do." />
    </testcase>
  </testsuite>
  <testsuite name="repeats@10" tests="1" failures="0" errors="0" skipped="1">
    <testcase name="calibration in true-50" classname="repeats@10">
      <skipped message="repeats@10, calibration in true-50: violated. Where the curves say that 5% survive, 0% (0% to 2.8%) do." />
    </testcase>
  </testsuite>
  <testsuite name="repeats@100" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="calibration in true-50" classname="repeats@100" />
  </testsuite>
  <testsuite name="repeats@1000" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="calibration in true-50" classname="repeats@1000" />
  </testsuite>
</testsuites>
