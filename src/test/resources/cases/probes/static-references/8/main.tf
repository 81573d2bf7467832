module "p" {
  source = "./m"
  count = 1
  in = module.q[0].x
}
module "q" {
  source = "./m"
  count = 1
  in = module.p[0].x
}
output "o" { value = [module.p, try(module.q[3].y, "none"), module.q[*].y] }
