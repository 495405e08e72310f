package app

import (
	"context"
	"sync"
	"time"

	"facelive/internal/base/heap"
	"facelive/internal/base/jobs"
	"facelive/internal/history"
	"facelive/internal/web"
)

// startJobs keeps the people's models and the sightings' names current until ctx
// ends, and the folders indexed. It sets the site's Jobs and Folders. wait returns when that has stopped.
func startJobs(ctx context.Context, site *web.Options) (wait func()) {
	runner := jobs.NewRunner(ctx, site.Hub, site.Log)
	runner.Add(jobs.Training, site.Library.Update)
	site.History.AddJobs(runner)
	var roots []string
	if site.Watch { // a kiosk beside it may share the data folder and the settings
		roots = site.Config.IndexRoots
	}
	site.Jobs, site.Folders = runner, history.NewFolders(site.History, runner, site.Config.Index, roots, site.Log)
	var watching sync.WaitGroup
	watching.Go(func() { site.Folders.Watch(ctx) })
	watching.Go(func() { heap.KeepTrim(ctx) })
	watching.Go(func() {
		site.Library.Watch(ctx, site.Log, func() {
			_ = runner.Start(jobs.Training) // a new person is named only once it has run
			_, _ = runner.Request(jobs.Naming)
		})
	})
	watching.Go(func() {
		for ticks := time.Tick(10 * time.Second); ctx.Err() == nil; {
			select {
			case <-ctx.Done():
			case <-ticks:
				runner.Retry()
			}
		}
	})
	return func() {
		stopped := make(chan struct{})
		go func() {
			defer close(stopped)
			watching.Wait()
			runner.Wait()
		}()
		select {
		case <-stopped:
		case <-time.After(3 * time.Second): // it is in the middle of learning, which the next start takes up
		}
	}
}
