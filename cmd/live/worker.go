package main

import (
	"errors"
	"os"
	"runtime"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"facelive/internal/history"
	"facelive/internal/history/queue"
)

func addNATSFlags(flags *pflag.FlagSet, s *queue.Server) {
	flags.StringVar(&s.URL, "nats", "", "the `URL` of a NATS server with JetStream; FACELIVE_NATS_AUTH may hold its user:password or token")
	flags.StringVar(&s.Credentials, "nats-creds", "", "a NATS credentials `file`")
	flags.StringVar(&s.CA, "nats-ca", "", "the `file` of the authority that signed the NATS server's certificate")
	flags.StringVar(&s.Cert, "nats-cert", "", "the `file` of a client certificate for NATS")
	flags.StringVar(&s.Key, "nats-key", "", "the `file` of that certificate's key")
	s.Auth = os.Getenv("FACELIVE_NATS_AUTH")
}

func (a *program) workerCommand() *cobra.Command {
	var server queue.Server
	files := uint16(runtime.GOMAXPROCS(0))
	command := &cobra.Command{
		Use:     "worker --nats URL",
		Short:   "Read files for an indexer on another machine",
		Long:    "Read files for `index --nats`, until stopped. It must see them at the same paths, and it stores nothing.",
		Example: "  facelive worker --nats nats://192.0.2.5:4222",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if server.URL == "" || files == 0 {
				return wrongCall{errors.New("give --nats URL, and --files of at least 1")}
			}
			ctx := command.Context()
			a.needsNetwork = true
			pack, err := a.openPack(ctx, false)
			if err != nil {
				return err
			}
			defer closePack(pack)
			q, err := queue.Connect(ctx, server, pack.Base(), a.logger())
			if err != nil {
				return err
			}
			defer q.Close()
			return q.Work(ctx, history.ReadWith(pack), int(files))
		},
	}
	addNATSFlags(command.Flags(), &server)
	command.Flags().Uint16Var(&files, "files", files, "how `many` files to read side by side")
	return command
}
