package web

func (s *server) redactionRoutes() []route {
	return nil
}
