package service

var (
	WatchEvery = (*Service).watch
	FitLimits  = fitLimits
)
