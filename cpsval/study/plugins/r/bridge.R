# The R end of process.py: it evaluates calls from Python until the connection closes.
# The script has the global environment to itself, as under Rscript, so the bridge must not look there.
local(envir = new.env(parent = baseenv()), {
  VALUES <- 0; TEXT <- 1; FAILURE <- 2; REQUEST <- 3; FILES <- 4
  connection <- socketConnection(
    "127.0.0.1", as.integer(Sys.getenv("CPSVAL_PORT")),
    blocking = TRUE, open = "a+b", timeout = 2e6, options = "no-delay"
  )
  writeBin(charToRaw(Sys.getenv("CPSVAL_TOKEN")), connection)
  bridge <- environment()
  script <- globalenv(); prepared <- list(); fitted <- NULL; a <- NULL
  sourced <- character(); files_told <- 0; calls <- NULL

  # A request is a call, as text, and the arrays of doubles to which it refers as a[[1]], a[[2]], ...
  receive <- function() {
    header <- readBin(connection, "integer", 2L)
    if (length(header) < 2L) quit(save = "no")
    sizes <- readBin(connection, "integer", header[2L])
    text <- rawToChar(readBin(connection, "raw", header[1L]))
    arrays <- vector("list", length(sizes))
    for (i in seq_along(sizes)) arrays[[i]] <- readBin(connection, "double", sizes[i])
    a <<- arrays
    Encoding(text) <- "UTF-8"
    eval(str2lang(text), bridge)
  }

  send <- function(kind, values = NULL, shape = NULL) {
    writeBin(c(kind, length(shape), length(values), shape, values, use.names = FALSE), connection)
  }

  send_text <- function(kind, text) {
    send(kind, as.integer(charToRaw(enc2utf8(paste(text, collapse = "\n")))))
  }

  reply <- function(value) {
    if (length(sourced) + length(loadedNamespaces()) != files_told) {
      files_told <<- length(sourced) + length(loadedNamespaces())
      send_text(FILES, c(sourced, file.path(find.package(loadedNamespaces(), quiet = TRUE), "DESCRIPTION")))
    }
    if (is.character(value)) send_text(TEXT, value) else send(VALUES, as.double(value), dim(value))
  }

  covariates <- function(values, rows) {
    columns <- length(values) %/% rows
    attributes(values) <- list(dim = c(rows, columns), dimnames = list(NULL, sprintf("x%d", seq_len(columns))))
    values
  }

  as_json <- function(x) {
    if (is.null(x)) return("null")
    quoted <- function(text) encodeString(as.character(text), quote = '"')
    parts <- if (is.list(x)) vapply(x, as_json, "") else if (is.logical(x)) tolower(x) else quoted(x)
    if (is.null(names(x))) return(paste0("[", paste(parts, collapse = ","), "]"))
    paste0("{", paste0(quoted(names(x)), ":", parts, collapse = ","), "}")
  }

  load_script <- function(path, bytes) {
    noting_source <- function(file, local = FALSE, ...) {
      if (is.character(file)) sourced <<- union(sourced, normalizePath(file, mustWork = FALSE))
      source(file, local = if (isTRUE(local)) parent.frame() else local, ...)
    }
    attach(list(source = noting_source), name = "cpsval", warn.conflicts = FALSE)
    text <- rawToChar(as.raw(bytes))
    Encoding(text) <- "UTF-8"
    lines <- strsplit(text, "\n", fixed = TRUE)[[1L]]
    eval(parse(text = lines, srcfile = srcfilecopy(basename(path), lines), keep.source = TRUE), script)
    stated <- mget(c("claims", "breaks", "needs", "asymptotic"), script, ifnotfound = list(NULL))
    as_json(c(Filter(Negate(is.function), stated), list(functions = as.character(utils::lsf.str(script)))))
  }

  # Python knows each request by its place in method.py's _REQUESTS.
  request <- function(number, X = matrix(0, 0, 0), at = NULL) {
    if (is.null(dim(X))) stop("X must be a matrix, with a row for each subject", call. = FALSE)
    X <- as.matrix(X)
    send(REQUEST, as.double(c(number, dim(X), X, at)))
    receive()
  }

  curves <- function(first) list(
    survival = function(X, times) unname(request(first, X, times)),
    survival_at_each = function(X, time) request(first + 1, X, time),
    quantile = function(X, levels) unname(request(first + 2, X, levels))
  )

  # Options come as a list, and the leading arguments go by name: no option can bind to the wrong argument.
  call_script <- function(name, leading, options) {
    own <- script[[name]]
    named <- names(formals(own))[seq_along(leading)]
    if (length(options) && !anyNA(named) && !"..." %in% named) names(leading) <- named
    eval(as.call(c(list(own), as.list(leading), options)), parent.frame())
  }

  run_prepare <- function(seed, key, options, unused, knows_censoring) {
    list(options, unused, knows_censoring)  # before a request can replace the arrays
    prepared[unused] <<- NULL
    setting <- new.env()
    delayedAssign("train", request(1), assign.env = setting)
    setting$model <- c(list(score = function(X) request(2, X)), curves(3))
    setting$censoring_model <- curves(6)
    if (knows_censoring) setting$true_censoring <- curves(9)
    set.seed(seed)
    wanted <- intersect(names(options), names(formals(script$prepare)))
    prepared[[key]] <<- list(prepared = call_script("prepare", expression(setting), options[wanted]))
    NULL
  }

  # R evaluates `train` only if the method uses it, so only then is it drawn and sent.
  run_fit <- function(seed, key, rows, calibration, options) {
    list(rows, calibration, options)
    fitted <<- NULL
    delayedAssign("train", if (is.null(rows)) request(0) else rows)
    own <- prepared[[key]]
    if (!is.null(own)) {
      for_prepare <- setdiff(names(formals(script$prepare)), names(formals(script$fit)))
      options <- c(list(prepared = quote(own$prepared)), options[!names(options) %in% for_prepare])
    }
    set.seed(seed)
    fitted <<- call_script("fit", expression(train, calibration), options)
    NULL
  }

  as_numbers <- function(name, value) {
    if (name == "groups" && !is.numeric(value)) return(as.integer(as.factor(value)))
    if (is.list(value) && length(unique(lengths(value))) == 1L) value <- do.call(cbind, value)
    if (!is.numeric(value) && !is.logical(value)) {
      stop(name, " returned ", class(value)[1L], ", not numbers", call. = FALSE)
    }
    value
  }

  run_output <- function(seed, name, ...) {
    list(...)  # before a late use of `train` can replace the arrays
    set.seed(seed)
    output <- script[[name]]
    as_numbers(name, output(fitted, ...))
  }

  run_bounds <- function(seed, name, X, confidences, ...) {
    list(confidences, ...)
    bounds <- matrix(0, nrow(X), length(confidences))
    set.seed(seed)
    output <- script[[name]]
    for (i in seq_along(confidences)) {
      value <- output(fitted, X, confidences[i], ...)
      if (!is.numeric(value)) value <- as_numbers(name, value)
      if (length(value) != nrow(X)) return(as.double(value))  # Python says what is wrong with its shape
      bounds[, i] <- value
    }
    bounds
  }

  # The first line is R's message; the others are the calls in the user's files that led to it.
  describe <- function(error) {
    places <- Filter(Negate(is.null), lapply(calls, attr, "srcref"))
    where <- vapply(places, function(at) sprintf("%s, line %d", basename(attr(at, "srcfile")$filename), at[1L]), "")
    code <- vapply(places, function(at) as.character(at)[1L], "")
    last <- if (length(where)) sprintf(" (%s)", where[length(where)])
    c(paste0(gsub("\\s*\n\\s*", " ", conditionMessage(error)), last), sprintf("  %s: %s", where, code))
  }

  repeat tryCatch(
    withCallingHandlers(repeat { value <- receive(); reply(value) }, error = function(error) calls <<- sys.calls()),
    error = function(error) {
      send_text(FAILURE, describe(error))
      calls <<- NULL
    }
  )
})
