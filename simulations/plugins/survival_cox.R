# Split conformal lower bounds around a Cox model from R's survival package.
#
#   cpsval validate --method simulations/plugins/survival_cox.R
#
# The model gives each subject a scale. Observed times, divided by it, are exchangeable, and no true time is earlier
# than its observed one. So their order statistic gives a bound that covers whatever the censoring and the model.
library(survival)

claims <- list(lower_bound_coverage = list(character()))

fit <- function(train, calibration) {
  # The ridge keeps the fit finite with few events, or with constant or collinear covariates.
  X <- train$X
  varies <- apply(X, 2, sd) > 1e-8
  slope <- numeric(ncol(X))
  if (any(varies) && sum(train$event) > 1) {
    X <- X[, varies, drop = FALSE]
    model <- suppressWarnings(coxph(Surv(rank(train$time), train$event) ~ ridge(X, theta = 1)))
    slope[varies] <- ifelse(is.finite(coef(model)), coef(model), 0)
  }
  centre <- colMeans(train$X)
  scale_of <- function(X) exp(pmin(pmax(drop(-sweep(X, 2, centre) %*% slope), -20), 20))
  list(scale_of = scale_of, ratios = sort(c(0, calibration$time / scale_of(calibration$X))))
}

lower_bound <- function(fitted, X, confidence) {
  rank <- floor((1 - confidence) * length(fitted$ratios))
  # Dividing and multiplying back can round a bound up past the tied time that it came from.
  fitted$ratios[rank + 1] * fitted$scale_of(X) * (1 - 1e-12)
}
