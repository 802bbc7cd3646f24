<?xml version="1.0" encoding="utf-8"?>
<testsuites name="sweeps" tests="40" failures="0" errors="0" skipped="18">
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
      <skipped message="csd_ipot, calibration in optimistic@0: holds. At level 0.01 the rate is 0.006: too low by 0.0040 (0.0000 to 0.0165)." />
    </testcase>
    <testcase name="calibration in optimistic@0.3" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in optimistic@0.3: violated. At level 0.3 the rate is 0.237: too low by 0.0635 (0.0258 to 0.0868)." />
    </testcase>
    <testcase name="calibration in optimistic@0.5" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in optimistic@0.5: violated. At level 0.35 the rate is 0.238: too low by 0.1122 (0.0512 to 0.1457)." />
    </testcase>
    <testcase name="calibration in optimistic@0.7" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in optimistic@0.7: violated. At level 0.45 the rate is 0.280: too low by 0.1704 (0.1116 to 0.2050)." />
    </testcase>
    <testcase name="calibration in optimistic@0.9" classname="csd_ipot">
      <skipped message="csd_ipot, calibration in optimistic@0.9: violated. At level 0.6 the rate is 0.361: too low by 0.2386 (0.1846 to 0.2736)." />
    </testcase>
    <testcase name="calibration in true-50" classname="csd_ipot" />
  </testsuite>
  <testsuite name="self_consistent_ipot" tests="6" failures="0" errors="0" skipped="5">
    <testcase name="calibration in optimistic@0" classname="self_consistent_ipot" />
    <testcase name="calibration in optimistic@0.3" classname="self_consistent_ipot">
      <skipped message="self_consistent_ipot, calibration in optimistic@0.3: holds. At level 0.85 the rate is 0.846: too low by 0.0036 (0.0000 to 0.0185)." />
    </testcase>
    <testcase name="calibration in optimistic@0.5" classname="self_consistent_ipot">
      <skipped message="self_consistent_ipot, calibration in optimistic@0.5: holds. At level 0.9 the rate is 0.898: too low by 0.0023 (0.0000 to 0.0175)." />
    </testcase>
    <testcase name="calibration in optimistic@0.7" classname="self_consistent_ipot">
      <skipped message="self_consistent_ipot, calibration in optimistic@0.7: holds. At level 0.85 the rate is 0.846: too low by 0.0039 (0.0000 to 0.0189)." />
    </testcase>
    <testcase name="calibration in optimistic@0.9" classname="self_consistent_ipot">
      <skipped message="self_consistent_ipot, calibration in optimistic@0.9: holds. At level 0.1 the rate is 0.090: too low by 0.0100 (0.0006 to 0.0193)." />
    </testcase>
    <testcase name="calibration in true-50" classname="self_consistent_ipot">
      <skipped message="self_consistent_ipot, calibration in true-50: holds. At level 0.3 the rate is 0.301: too high by 0.0013 (0.0000 to 0.0169)." />
    </testcase>
  </testsuite>
  <testsuite name="levels@1" tests="1" failures="0" errors="0" skipped="1">
    <testcase name="calibration in optimistic@0" classname="levels@1">
      <skipped message="levels@1, calibration in optimistic@0: violated. At level 0.25 the rate is 0.154: too low by 0.0964 (0.0463 to 0.1384)." />
    </testcase>
  </testsuite>
  <testsuite name="levels@3" tests="1" failures="0" errors="0" skipped="1">
    <testcase name="calibration in optimistic@0" classname="levels@3">
      <skipped message="levels@3, calibration in optimistic@0: violated. At level 0.15 the rate is 0.112: too low by 0.0375 (0.0201 to 0.0644)." />
    </testcase>
  </testsuite>
  <testsuite name="levels@9" tests="1" failures="0" errors="0" skipped="1">
    <testcase name="calibration in optimistic@0" classname="levels@9">
      <skipped message="levels@9, calibration in optimistic@0: holds. At level 0.05 the rate is 0.038: too low by 0.0123 (0.0068 to 0.0188)." />
    </testcase>
  </testsuite>
  <testsuite name="levels@19" tests="1" failures="0" errors="0" skipped="1">
    <testcase name="calibration in optimistic@0" classname="levels@19">
      <skipped message="levels@19, calibration in optimistic@0: holds. At level 0.01 the rate is 0.006: too low by 0.0040 (0.0000 to 0.0165)." />
    </testcase>
  </testsuite>
  <testsuite name="levels@49" tests="1" failures="0" errors="0" skipped="1">
    <testcase name="calibration in optimistic@0" classname="levels@49">
      <skipped message="levels@49, calibration in optimistic@0: holds. At level 0.01 the rate is 0.008: too low by 0.0017 (0.0000 to 0.0164)." />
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
      <skipped message="repeats@2, calibration in true-50: violated. At level 0.25 the rate is 0.021: too low by 0.2289 (0.1497 to 0.2406)." />
    </testcase>
  </testsuite>
  <testsuite name="repeats@3" tests="1" failures="0" errors="0" skipped="1">
    <testcase name="calibration in true-50" classname="repeats@3">
      <skipped message="repeats@3, calibration in true-50: violated. At level 0.15 the rate is 0.000: too low by 0.1500 (0.0709 to 0.1500)." />
    </testcase>
  </testsuite>
  <testsuite name="repeats@10" tests="1" failures="0" errors="0" skipped="1">
    <testcase name="calibration in true-50" classname="repeats@10">
      <skipped message="repeats@10, calibration in true-50: violated. At level 0.05 the rate is 0.004: too low by 0.0457 (0.0209 to 0.0472)." />
    </testcase>
  </testsuite>
  <testsuite name="repeats@100" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="calibration in true-50" classname="repeats@100" />
  </testsuite>
  <testsuite name="repeats@1000" tests="1" failures="0" errors="0" skipped="0">
    <testcase name="calibration in true-50" classname="repeats@1000" />
  </testsuite>
</testsuites>
