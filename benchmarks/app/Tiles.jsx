import { Card, CardContent, CardMedia, Chip, Grid2, Link as Anchor, Skeleton } from "@mui/material";
import { Link } from "react-router";

// Every page ends by showing tiles, so `.tiles` is a selector that a crawler can be told to wait for.
export default function Tiles({ tiles }) {
  if (!tiles) return <Skeleton height={200} />;
  return (
    <Grid2 container spacing={2} className="tiles">
      {tiles.map(({ path, name }) => (
        <Grid2 key={path} size={3}>
          <Card>
            <CardMedia component="img" height={120} image={`/photo${path}`} alt="" />
            <CardContent>
              <Anchor component={Link} to={path}>{name}</Anchor> <Chip size="small" label="30 min" />
            </CardContent>
          </Card>
        </Grid2>
      ))}
    </Grid2>
  );
}
