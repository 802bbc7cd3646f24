"""False alarms and power of the tests in an audit, on cohorts whose true curves are known."""
