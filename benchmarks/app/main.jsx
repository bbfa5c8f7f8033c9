import { AppBar, Autocomplete, Avatar, Button, Container, CssBaseline, LinearProgress, TextField, Toolbar, Tooltip } from "@mui/material";
import { Suspense, lazy } from "react";
import { createRoot } from "react-dom/client";
import { BrowserRouter, Link, Route, Routes } from "react-router";

const Index = lazy(() => import("./Index.jsx"));
const Recipe = lazy(() => import("./Recipe.jsx"));

createRoot(document.getElementById("app")).render(
  <BrowserRouter>
    <CssBaseline />
    <AppBar position="sticky" color="default">
      <Toolbar sx={{ justifyContent: "space-between" }}>
        <Button component={Link} to="/">Cookbook</Button>
        <Autocomplete options={["Bread", "Curry", "Soup"]} sx={{ width: 300 }} renderInput={(field) => <TextField {...field} label="Find a dish" />} />
        <Tooltip title="Account"><Avatar>G</Avatar></Tooltip>
      </Toolbar>
    </AppBar>
    <Container component="main">
      <Suspense fallback={<LinearProgress />}>
        <Routes>
          <Route path="/recipe/:number" element={<Recipe />} />
          <Route path="*" element={<Index />} />
        </Routes>
      </Suspense>
    </Container>
  </BrowserRouter>,
);
