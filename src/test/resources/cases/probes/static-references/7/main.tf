module "p" {
  source = "./m"
  count = 1
  in = module.q[count.index].x
}
module "q" {
  source = "./m"
  count = 1
  in = module.p[count.index].x
}
